// An ordinary threaded program, to run beside sanitizers, allocators and debuggers.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static void* work(void* result) {
  unsigned* number = malloc(sizeof *number);
  if (number == NULL || getrandom(number, sizeof *number, 0) < 0) abort();
  *(unsigned*)result = *number;
  free(number);
  usleep(1000);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  unsigned results[2];
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, work, &results[i]);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  printf("busy %lld %u %u\n", (long long)time(NULL), results[0], results[1]);
  return 0;
}
