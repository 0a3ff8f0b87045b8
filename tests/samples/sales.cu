// A Thrust pipeline: revenue per product, and the best seller.
#include <map>

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "check.h"

typedef thrust::device_vector<int> Column;

struct AddTax {
    __host__ __device__ int operator()(int price) const { return price + price / 5; }
};

// Leaves one row per product.
void totalByProduct(Column &products, Column &prices)
{
    thrust::sort_by_key(products.begin(), products.end(), prices.begin());
    Column distinct(products.size()), totals(products.size());
    size_t rows = thrust::reduce_by_key(products.begin(), products.end(), prices.begin(),
                                        distinct.begin(), totals.begin()).first - distinct.begin();
    distinct.resize(rows);
    totals.resize(rows);
    products.swap(distinct);
    prices.swap(totals);
}

int main()
{
    const size_t n = 200000;
    thrust::host_vector<int> h_products(n), h_prices(n);
    std::map<int, int> expected;
    for (size_t i = 0; i < n; i++) {
        h_products[i] = i * i % 509;
        h_prices[i] = i % 97;
        expected[h_products[i]] += AddTax()(h_prices[i]);
    }

    Column products = h_products;
    Column prices(n);
    thrust::copy(h_prices.begin(), h_prices.end(), prices.begin());
    thrust::transform(prices.begin(), prices.end(), prices.begin(), AddTax());
    totalByProduct(products, prices);

    size_t best = thrust::max_element(prices.begin(), prices.end()) - prices.begin();
    int bestProduct = products[best], bestRevenue = prices[best];
    printf("%zu products; %d sells best, for %d\n", products.size(), bestProduct, bestRevenue);

    h_products = products;
    h_prices = prices;
    size_t mismatches = h_products.size() != expected.size();
    for (size_t i = 0; i < h_products.size(); i++)
        mismatches += h_prices[i] != expected[h_products[i]] || h_prices[i] > bestRevenue;
    return report(mismatches);
}
