// The other half of each pair in main.c.
struct node { const struct node *next; int value; };

extern const struct node ours;
const struct node theirs = {&ours, 3};

int tentative;
int present = 8;
extern int same_counter;
int kept(void);

int overridden(void) { return 2; }
int loses(void) { return 4; }
int read_through_alias(void) { return same_counter + tentative; }
int (*their_view_of_kept(void))(void) { return kept; }

int dotted __asm__("a.dotted-name") = 1, größe = 2, WARP_SZ = 3, function_name = 4, A7 = 5, _ = 6;
int param0(int x) { return x + 1; }
