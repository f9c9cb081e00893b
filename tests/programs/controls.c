// Uses seedpin.h, and prints what each control did.

#include <seedpin.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
  const time_t start = time(NULL);
  printf("%d\n", seedpin_active());
  printf("%d\n", seedpin_advance(3600 * SEEDPIN_SECOND) && time(NULL) == start + 3600);
  printf("%d\n", seedpin_set_time(86400 * SEEDPIN_SECOND) && time(NULL) == 86400);
  printf("%d\n", seedpin_real_time() > 1710000000 * SEEDPIN_SECOND);
  printf("%d\n", seedpin_scope("login"));
  printf("%d\n", rand());
  return 0;
}
