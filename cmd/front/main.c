/* iolog: runs iolog-NAME from its own folder, so that the two always belong to one installation. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const commands[][2] = {
    {"import", "read logs, dumps and traces into the store"},
    {"report", "summarise, diagnose and list jobs and files"},
    {"plot", "draw timelines, heatmaps and other figures"},
    {"sql", "query the store"},
    {"remove", "delete jobs or inputs from the store"},
};
#define COMMANDS (sizeof commands / sizeof commands[0])

static int print_help(FILE *out)
{
    fputs("Usage: iolog COMMAND [OPTION...]\n"
          "Analyses the I/O of HPC jobs from Darshan logs, Slurm dumps and traces.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COMMANDS; i++)
        fprintf(out, "  %-22s%s\n", commands[i][0], commands[i][1]);
    fputs("\nHelp:\n"
          "  -h, --help            print this help\n"
          "  --version             print the version\n"
          "\nExamples:\n"
          "  iolog import job.darshan sacct.txt\n"
          "  iolog report --diagnose\n"
          "  iolog plot --help\n",
          out);
    return fflush(out) != 0;
}

static int run(const char *name, char **arguments)
{
    char path[PATH_MAX + 32];
    ssize_t size = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = size > 0 ? memrchr(path, '/', (size_t)size) : NULL;
    snprintf(slash ? slash + 1 : path, 32, "iolog-%s", name);
    arguments[0] = path;
    execvp(path, arguments);
    perror(path);
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return print_help(stderr), 2;
    if (strcmp(argv[1], "--version") == 0)
        return puts("iolog " IOLOG_VERSION) < 0 || fflush(stdout) != 0;
    bool help = strcmp(argv[1], "help") == 0;
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || (help && argc == 2))
        return print_help(stdout);
    for (size_t i = 0; i < COMMANDS; i++)
        if (strcmp(argv[1 + help], commands[i][0]) == 0)
            return run(commands[i][0], help ? (char *[]){NULL, "--help", NULL} : argv + 1);
    fputs("iolog: no such command\nTry 'iolog --help'.\n", stderr);
    return 2;
}
