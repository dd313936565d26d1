/* The program's commands. Each gets its own arguments, with argv[0] as "radixlab NAME", and returns an exit
 * status from messages.h. */
#ifndef RADIXLAB_HARNESS_COMMANDS_H
#define RADIXLAB_HARNESS_COMMANDS_H

int command_list(int argc, char **argv);
int command_check(int argc, char **argv);
int command_run(int argc, char **argv);
int command_tune(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_report(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_sort(int argc, char **argv);
int command_gen(int argc, char **argv);

#endif
