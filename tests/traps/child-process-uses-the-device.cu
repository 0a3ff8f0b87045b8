// A process that has used the GPU cannot hand it to a child, so no stream may precede the fork.
#include <sys/wait.h>
#include <unistd.h>
#include "trap.cuh"

int publish() {
  int* cell = pinned_ints(1);
  store<<<1, 1>>>(cell, 9);
  return final_verdict(cell, 9);
}

int in_child() {
  const pid_t child = fork();
  if (child == 0) {
    _exit(publish());
  }
  int status = 1;
  waitpid(child, &status, 0);
  return status != 0;
}

int main() { return in_child(); }
