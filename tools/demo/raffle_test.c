// A legacy test that knows nothing of seedpin. It fails about one run in four.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ENTRANTS = 12, PRIZES = 3 };

// The bug: nothing stops one entrant from winning twice.
static void draw_winners(int winners[PRIZES]) {
  for (int i = 0; i < PRIZES; ++i) winners[i] = rand() % ENTRANTS;
}

int main(void) {
  const time_t now = time(NULL);
  srand((unsigned)now);
  int winners[PRIZES];
  draw_winners(winners);
  printf("raffle held at %lld, winners %d, %d and %d\n", (long long)now, winners[0], winners[1],
         winners[2]);

  const int distinct =
      winners[0] != winners[1] && winners[0] != winners[2] && winners[1] != winners[2];
  puts(distinct ? "PASS" : "FAIL: an entrant won twice");
  return distinct ? 0 : 1;
}
