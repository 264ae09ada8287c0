/* Makes a Python environment with the packages of its spec, by venv, uv, micromamba, mamba or
 * conda.
 */
#pragma once

#include "config/config.h"
#include "host/exec_env.h"
#include "project/observer.h"

/* It borrows its members. */
typedef struct {
    const Config *config;
    const PythonSpec *spec;
    const char *prefix;     /* the folder to make, which does not exist */
    const ExecEnv *outside; /* for the tool that makes it */
    const ExecEnv *inside;  /* for its own pip */
    const Observer *observer;
} PythonCreation;

/* The error holds the output of the tool that failed. */
bool python_create(const PythonCreation *creation, GError **error);

/* Returns the path of the conda environment file that applies, or NULL if there is none. */
char *python_environment_file(const Config *config, const PythonSpec *spec);
