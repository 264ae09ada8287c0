/* The checksum by which damage to a stored commit is found. This header is private to store/. */
#pragma once

#include <sqlite3.h>

/* Gives a connection the SQL function commit_checksum(hash, parents, date, subject). Its value is
 * the first six bytes of a SHA-256 of those. Stores depend on it, so it must never change. */
void sql_define_commit_checksum(sqlite3 *connection);
