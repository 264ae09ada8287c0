"""Prints the names that asv gives the environments of asv.conf.json, without making any."""

from asv import config, environment

conf = config.Config.load("asv.conf.json")
for entries in environment.iter_matrix(conf.environment_type, conf.pythons, conf):
    kind = environment.get_environment_class_by_name(conf.environment_type)
    print(kind(conf, *environment._parse_matrix_entries(entries)).name)
