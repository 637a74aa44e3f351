// The string functions that are the same for char and wchar_t.
//
// The file that includes this defines Char; Wanted, as which one is passed; DIFFERENCE(a, b), which orders two; and
// NAME(len), which is strlen or wcslen.

INLINE size_t length(const Char *text, size_t limit) {
  size_t count = 0;
  while (count < limit && text[count]) count++;
  return count;
}

// Gives the end of the copy.
INLINE Char *copy(Char *to, const Char *from) {
  while ((*to = *from++)) to++;
  return to;
}

// Copies no more than `limit` characters and no terminator. Gives the end of the copy.
INLINE Char *copy_within(Char *to, const Char *from, size_t limit) {
  for (; limit && *from; limit--) *to++ = *from++;
  return to;
}

INLINE Char *copy_padded(Char *to, const Char *from, size_t size) {
  Char *end = copy_within(to, from, size);
  for (Char *padding = end; padding != to + size; padding++) *padding = 0;
  return end;
}

INLINE int compare(const Char *a, const Char *b, size_t limit) {
  for (; limit; limit--, a++, b++) {
    if (*a != *b) return DIFFERENCE(*a, *b);
    if (!*a) break;
  }
  return 0;
}

// The first such character, or else the terminator.
INLINE Char *find(const Char *text, Char wanted) {
  while (*text && *text != wanted) text++;
  return (Char *)text;
}

INLINE Char *find_or_null(const Char *text, Char wanted) {
  Char *found = find(text, wanted);
  return *found == wanted ? found : NULL;
}

// The first character that is in the set, or the first that is not, or else the terminator.
static Char *find_any(const Char *text, const Char *set, bool is_in_set) {
  while (*text && (*find(set, *text) != 0) != is_in_set) text++;
  return (Char *)text;
}

static Char *next_token(Char *text, const Char *separators, Char **rest) {
  if (!text && !(text = *rest)) return NULL;
  Char *start = find_any(text, separators, false), *end = find_any(start, separators, true);
  *rest = *end ? end + 1 : end;
  if (*end) *end = 0;
  return start == end ? NULL : start;
}

static Char *duplicate(const Char *text, size_t limit) {
  Char *to = malloc((length(text, limit) + 1) * sizeof(Char));
  if (to) *copy_within(to, text, limit) = 0;
  return to;
}

API size_t NAME(len)(const Char *text) { return find(text, 0) - text; }
API size_t NAME(nlen)(const Char *text, size_t limit) { return length(text, limit); }
API Char *NAME(cpy)(Char *to, const Char *from) { return copy(to, from), to; }
API Char *NAME(ncpy)(Char *to, const Char *from, size_t size) { return copy_padded(to, from, size), to; }
API Char *NAME(cat)(Char *to, const Char *from) { return copy(find(to, 0), from), to; }
API Char *NAME(ncat)(Char *to, const Char *from, size_t limit) {
  return *copy_within(find(to, 0), from, limit) = 0, to;
}
API Char *NAME(dup)(const Char *text) { return duplicate(text, SIZE_MAX); }
API int NAME(ncmp)(const Char *a, const Char *b, size_t limit) { return compare(a, b, limit); }
API int NAME(coll)(const Char *a, const Char *b) { return compare(a, b, SIZE_MAX); }
API Char *NAME(chr)(const Char *text, Wanted wanted) { return find_or_null(text, wanted); }
API size_t NAME(spn)(const Char *text, const Char *set) { return find_any(text, set, false) - text; }
API size_t NAME(cspn)(const Char *text, const Char *set) { return find_any(text, set, true) - text; }

API int NAME(cmp)(const Char *a, const Char *b) {
  while (*a == *b && *a) a++, b++;
  return DIFFERENCE(*a, *b);
}

API size_t NAME(xfrm)(Char *to, const Char *from, size_t size) {
  size_t count = length(from, SIZE_MAX);
  if (count < size) copy(to, from);
  return count;
}

API Char *NAME(rchr)(const Char *text, Wanted wanted) {
  const Char *last = NULL;
  do {
    if (*text == (Char)wanted) last = text;
  } while (*text++);
  return (Char *)last;
}

API Char *NAME(pbrk)(const Char *text, const Char *set) {
  Char *found = find_any(text, set, true);
  return *found ? found : NULL;
}

API Char *NAME(str)(const Char *text, const Char *wanted) {
  for (size_t count = length(wanted, SIZE_MAX); compare(text, wanted, count); text++) {
    if (!*text) return NULL;
  }
  return (Char *)text;
}
