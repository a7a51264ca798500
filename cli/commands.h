/* The tool's commands. argv[0] is the command's name; each returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

int run_command(int argc, char **argv);
int roam_command(int argc, char **argv);
int info_command(int argc, char **argv);
int net_command(int argc, char **argv);

#endif
