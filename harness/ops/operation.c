#include "operation.h"

static const operation *const operations[] = {&sort_operation, &argsort_operation, &select_operation,
                                              &mirror_operation};
enum { OPERATIONS = sizeof operations / sizeof(void *) };

const operation *option_operation(const char *option, const char *text) {
  const char *names[OPERATIONS + 1] = {0};
  for (size_t i = 0; i < OPERATIONS; i++) names[i] = operations[i]->name;
  return operations[option_choice(option, text, names)];
}

size_t operation_index(const operation *op) {
  size_t index = 0;
  while (index + 1 < OPERATIONS && operations[index] != op) index++;
  return index;
}
