// Thrust's transfers between host and device, on a stream: of ranges, and of single elements.
#pragma once

#include <onstream/copy.hpp>
#include <onstream/current.hpp>
#include <onstream/reference.hpp>
