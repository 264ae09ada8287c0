#include "cli/options/option_table.h"

#include "cli/options/options.h"

#define AT(field) offsetof(Options, field)

static const Option OPTIONS[] = {
    {"accept", "REV", "accept the regressions at this commit; it needs --note", parse_name,
     AT(accept)},
    {"across", "NAME=A,B", "compare two devices, environments, machines or values of an axis",
     parse_across, AT(across)},
    {"advisory", NULL, "report, but exit 0 in place of 1 or 3", parse_flag, AT(policy.advisory)},
    {"all", NULL, "every result ever recorded, not only the newest", parse_flag, AT(all)},
    {"all-metrics", NULL, "also derived and diagnostic metrics", parse_flag, AT(view.all_metrics)},
    {"allow-mismatch", NULL, "use the baseline's nearest entry where none matches", parse_flag,
     AT(policy.allow_mismatch)},
    {"backend", "NAME", "only cpu, cuda, level_zero or opencl; repeatable", parse_backend,
     AT(backends)},
    {"base-dir", "DIR", "the old side, built already: its counterpart of the config's folder",
     parse_path, AT(folders[0])},
    {"baseline", "FILE", "compare with a file that `bstore baseline` wrote, or `import` reads",
     parse_path, AT(baseline)},
    {"bench", "REGEX", "only benchmarks whose name matches; repeatable", parse_regex,
     AT(selection.filter.benches), 'b'},
    {"branch", "NAME", "only the history of this branch", parse_name, AT(branch)},
    {"budget", "SECONDS", "time for each cell; slow ones take fewer samples (default 30)",
     parse_duration, AT(settings.budget)},
    {"check-all", NULL, "check the output at every size, and not only the smallest", parse_flag,
     AT(settings.check_all)},
    {"ci", "SERVICE", "write workflows for it, in place of a project: github", parse_name, AT(ci)},
    {"commit", "REV", "file the results under REV, for code built elsewhere", parse_name,
     AT(commit)},
    {"compare", NULL, "open the comparison with the revisions OLD and NEW", parse_flag,
     AT(compare)},
    {"config", "FILE", "default: the nearest bstore.json upward", parse_path, AT(config)},
    {"constraint", "LIST", "Slurm: the features that a node must have", parse_name,
     AT(slurm_options.constraint)},
    {"device", "DEVICE", "only this id, back end or part of a name; repeatable", parse_names,
     AT(selection.filter.devices)},
    {"dry-run", NULL, "show each cell as run or skipped, and measure nothing", parse_flag,
     AT(dry_run)},
    {"environment", "NAME", "only this environment; repeatable", parse_names,
     AT(selection.filter.environments), 'E'},
    {"exclusive", NULL, "Slurm: share the node with no other job", parse_flag,
     AT(slurm_options.exclusive)},
    {"factor", "RATIO", "as in asv: --factor 1.1 is --threshold 10", parse_factor,
     AT(threshold_pct), 'f'},
    {"first-parent", NULL, "leave out the commits that merges brought into a range", parse_flag,
     AT(sampling.first_parent)},
    {"format", "FORMAT", "text, markdown, json or csv", parse_format, AT(format)},
    {"from", "FORMAT", "the files' format, where their content does not tell it", parse_importer,
     AT(from)},
    {"gpus", "[TYPE:]N", "Slurm: the GPUs of each task", parse_name, AT(slurm_options.gpus)},
    {"head-dir", "DIR", "the new side, built already", parse_path, AT(folders[1])},
    {"help", NULL, "show this help", parse_flag, AT(help), 'h'},
    {"junit", "FILE", "also write a report in JUnit XML", parse_path, AT(junit)},
    {"launch-method", "HOW", "as in asv: spawn, which is bstore's only way", parse_launch_method,
     AT(ignored_asv_option)},
    {"machine", "NAME", "the machine's name in the store", parse_machine,
     AT(selection.filter.machine), 'm'},
    {"metric", "NAME", "only this metric; repeatable", parse_names, AT(selection.filter.metrics)},
    {"no-build", NULL, "do not run the config's build lines", parse_flag, AT(selection.no_build)},
    {"note", "TEXT", "why they are accepted", parse_name, AT(note)},
    {"notes", NULL, "list what was removed, renamed or accepted", parse_flag, AT(notes)},
    {"only-changed", NULL, "leave out rows that lie within the threshold", parse_flag,
     AT(view.only_changed)},
    {"output", "PATH", "where to write", parse_path, AT(output), 'o'},
    {"pairs", "N", "at most so many pairs of processes a cell", parse_count, AT(settings.pairs)},
    {"param", "NAME=VALUE", "only cells with this value on this axis; repeatable", parse_param,
     AT(selection.filter.params)},
    {"partition", "NAME", "Slurm: where to submit", parse_name, AT(slurm_options.partition)},
    {"port", "N", "on 127.0.0.1 (default: any that is free)", parse_port, AT(port)},
    {"python", "PATH", "the interpreter for Python suites; \"same\" is python3", parse_path,
     AT(python)},
    {"quick", NULL, "one sample a cell, to see that it runs; records nothing", parse_flag,
     AT(settings.quick), 'q'},
    {"receipts", "FILE", "write the runs there, and share no store or build", parse_path,
     AT(receipts)},
    {"record-unqualified", NULL, "keep the timing of a cell whose check failed, marked so",
     parse_flag, AT(settings.record_unqualified)},
    {"redact", NULL, "leave out host names, paths and command lines", parse_flag, AT(redact)},
    {"repeat", "N", "samples a round, for programs (default 5; 21 in pairs)", parse_count,
     AT(settings.repeat)},
    {"rounds", "N", "fresh processes a cell (default 5; 25 for a command)", parse_count,
     AT(settings.rounds)},
    {"run", "ID", "only the run whose id starts so; repeatable", parse_names, AT(run_ids)},
    {"runs", "N", "whole runs, at least 2, to see how those vary (default 6)", parse_count,
     AT(runs)},
    {"samples", NULL, "also the raw samples", parse_flag, AT(samples)},
    {"set-commit-hash", "REV", "as in asv: the same as --commit", parse_name, AT(commit)},
    {"shard", "I/N", "only the Ith of N even parts of the suite", parse_shard,
     AT(selection.filter.shard)},
    {"shards", "N", "Slurm: split the suite among so many tasks", parse_count,
     AT(slurm_options.shards)},
    {"show-stderr", NULL, "as in asv; a failure's output is always shown", parse_flag,
     AT(ignored_asv_option), 'e'},
    {"skip-existing", NULL, "leave out commits that are recorded, or did not build", parse_flag,
     AT(sampling.skip_existing)},
    {"skip-if-no-baseline", NULL, "exit 0 where there is no old side to compare with", parse_flag,
     AT(policy.skip_if_no_baseline)},
    {"slurm", NULL, "submit the work to Slurm", parse_flag, AT(slurm)},
    {"smoke", NULL, "only the cells declared as smoke tests", parse_flag,
     AT(selection.filter.smoke)},
    {"sort", "ORDER", "name (the default), ratio or verdict; worst first", parse_sort,
     AT(view.sort)},
    {"split", NULL, "as in asv: the same as --sort verdict", parse_split, AT(view.sort), 's'},
    {"stages", "MODE", "off, aggregate or exact: time the stages of a call, as a diagnosis",
     parse_stages, AT(settings.stages)},
    {"steps", "N", "at most so many commits of a range, evenly spread", parse_count,
     AT(sampling.steps)},
    {"store", "FILE", "default: .bstore/results.db", parse_path, AT(store)},
    {"strict", NULL, "also fail on cells that could not be judged", parse_flag, AT(policy.strict)},
    {"suite", NULL, "write the bundled suite for CPUs and GPUs, in place of the starter",
     parse_flag, AT(suite)},
    {"summary", "FILE", "append a report in Markdown (default: $GITHUB_STEP_SUMMARY)", parse_path,
     AT(summary)},
    {"threshold", "PCT", "the least change that matters (default: the config's, or 5)",
     parse_percent, AT(threshold_pct)},
    {"time-limit", "TIME", "Slurm: of each task, as sbatch --time takes it", parse_name,
     AT(slurm_options.time_limit)},
    {"timings", NULL, "end with where bstore's own time went", parse_flag, AT(timings)},
    {"tolerance-pct", "PCT", "the same as --threshold", parse_percent, AT(threshold_pct)},
    {"undo", "NOTE", "take back the note with this id", parse_name, AT(undo)},
    {"wait", NULL, "Slurm: wait for the tasks, and collect their results", parse_flag, AT(wait)},
    {"yes", NULL, "as in asv; bstore asks no questions", parse_flag, AT(ignored_asv_option)},
};

#define DEVICE_HERE "only this id, back end, backend:index or part of a name; repeatable"

/* Where a command means something of its own by an option. */
static const char *const OWN_HELP[][3] = {
    {"calibrate", "device", DEVICE_HERE},
    {"continuous", "device", DEVICE_HERE},
    {"continuous", "dry-run", "with --slurm, print the batch script"},
    {"find", "device", DEVICE_HERE},
    {"import", "commit", "for files that name none (default: the checkout's)"},
    {"import", "device", "file the results under this device, such as cuda:nvidia-a100"},
    {"import", "environment", "file the results under this environment"},
    {"import", "machine", "file the results under this machine"},
    {"preview", "output", "the site's folder (default: .bstore/html)"},
    {"regressions", "all", "improvements too"},
    {"rename", "device", "only where the device has this id"},
    {"rename", "dry-run", "say what it would do"},
    {"rename", "environment", "only in this environment"},
    {"rm", "dry-run", "say what it would do"},
    {"run", "device", DEVICE_HERE},
};

const Option *option_find(const char *name) {
    const Option *option = OPTIONS;
    while (name[1] ? !g_str_equal(option->name, name) : option->letter != *name) {
        option++;
        g_assert(option < OPTIONS + G_N_ELEMENTS(OPTIONS));
    }
    return option;
}

Option *option_list(const char *command, const char *names) {
    g_autofree char *all = g_strconcat(names, " timings help", NULL);
    g_auto(GStrv) words = g_strsplit(all, " ", -1);
    Option *options = g_new0(Option, g_strv_length(words) + 1), *option = options;
    for (char **name = words; *name; name++, option++) {
        *option = *option_find(*name);
        for (gsize i = 0; i < G_N_ELEMENTS(OWN_HELP); i++)
            if (g_str_equal(OWN_HELP[i][0], command) && g_str_equal(OWN_HELP[i][1], *name))
                option->help = OWN_HELP[i][2];
    }
    return options;
}
