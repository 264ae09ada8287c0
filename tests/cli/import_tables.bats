#!/usr/bin/env bats
# Tests of importing tables, as scripts and spreadsheets save them.
load helpers

CLEAN='[["fft",{"n":"8"},"seconds",[0.0015,0.0025]],["fft, wide",{"n":"0.5"},"seconds",[1.25]]]'

table() {
    rm -rf .bstore
    # shellcheck disable=SC2059
    printf "$1" >"my table.csv"
    expect "${2:-0}" import "my table.csv" --commit v1
}

reads_clean() {
    table "$1"
    stored 'map([.benchmark, .params, .unit, (.samples | map(near))])' "$CLEAN"
}

refused() {
    table "$1" 2
    says "my table.csv:$2"
    [[ ! -e .bstore ]]
}

@test "rows of one cell are its samples, and other columns its axes" {
    reads_clean 'benchmark,n,value,unit\nfft,8,1.5,ms\nfft,8,2500,us\n"fft, wide",0.5,1.25,s\n'
    reads_clean 'Name,n,run,time_ms\nfft,8,1,1.5\nfft,8,2,2.5\n"fft, wide",0.5,1,1250'
    reads_clean 'benchmark\tn\ttime\nfft\t8\t1.5 ms\nfft\t8\t0.0025\nfft, wide\t0.5\t1.25\n'
}

@test "a spreadsheet's byte order mark, line ends, title, semicolons and decimal commas change nothing" {
    reads_clean '\xef\xbb\xbfResults, May;;\r\n\r\nbenchmark;n;Time (ms);\r\nfft;8;1,5;\r\n;;\r\nfft;8;2,500;\r\nfft, wide;0,5;1250;\r\n'
    reads_clean '# by hand\nbenchmark, n, time [ms]\nfft, 8, 1.5\nbenchmark, n, time [ms]\nfft, 8, 2.5\n"fft, wide", 0.5, 1250\n\n'
}

@test "columns give the context, the commit, statuses and several metrics" {
    table 'commit,date,machine,device,benchmark,status,reason,rate (MB/s),rss (KiB)
c2,2024-02-01,box,cuda:Tesla T4,a,,,2,1\nc1,2024-01-01,box,cpu,a,timeout,too slow,,\nc1,2024-01-01,box,cpu,b,ok,,nan,inf\n'
    stored 'map([.commit, .device, .metric, .status, .value, .better])' \
        '[["c1","cpu","time","timeout",null,"lower"],["c1","cpu","rate","skipped",null,"higher"],["c1","cpu","rss","failed",null,"lower"],["c2","cuda:tesla-t4","rate","ok",2000000,"higher"],["c2","cuda:tesla-t4","rss","ok",1024,"lower"]]'
}

@test "what is ambiguous or wrong refuses the whole file, with its line" {
    refused 'benchmark,value\na,1\nb,"1,234"\n' '3: "1,234" may have a thousands separator'
    refused 'benchmark;value\na;1,5\nb;1.234\n' '3: "1.234" may have a thousands separator'
    refused 'benchmark,value\na,1\nb,1,5\n' '3: this row has 3 fields'
    refused 'benchmark,value\na,fast\n' '2: "fast" is not a number'
    refused 'benchmark,value\na,\n' '2: this row has no value'
    refused 'benchmark,value\n"a,1\n' '2: a quote that opens here is never closed'
    refused 'benchmark,time (ms)\na,1\nbenchmark,time (s)\nb,2\n' '3: this header differs'
    refused 'benchmark,value,date\na,1,01/02/2024\n' '2: write the date'
    refused 'benchmark,value\n\xb5,1\n' '2: this is not UTF-8'
    refused 'benchmark,value\n' ' it holds no results'
}

@test "an odd date, direction, status or unit costs only its own cell, with a warning" {
    table 'benchmark,time,unit,date,better,status\na,1,s\na,2,kB\nb,3,s,soon\nc,4,s,,up\nd,,,,,crashed\ne,6,s\nf,,,,-,timeout\n'
    says 'line 3 counts as failed: "time" is given both in "seconds" and in "bytes"'
    says 'line 4: write the date "soon"'
    says 'line 5: "better" must be'
    says 'line 6 counts as failed: unknown status "crashed"'
    stored 'map([.benchmark, .value // .status])' '[["a","failed"],["d","failed"],["e",6],["f","timeout"]]'
    expect 2 gate v1 --baseline "my table.csv"
    says "my table.csv:4: write the date"
}

@test "bstore's own CSV is read back" {
    reads_clean 'benchmark,n,time\nfft,8,0.0015\nfft,8,0.0025\n"fft, wide",0.5,1.25\n'
    bstore show v1 --format csv >own.csv
    expect 0 import own.csv --store other.db
    stored 'map([.commit, .benchmark, .params.n, .value])' '[["v1","fft","8",0.002],["v1","fft, wide","0.5",1.25]]' --store other.db
}

@test "import says how it read the columns, and their titles can say otherwise" {
    table 'benchmark,size (KB),param:timeout_s,perf (GFLOPS),"speedup (x, higher)",items_per_second,misses ()\na,1,2,3,4,5,6\n'
    says 'read as axis "size (KB)", axis "timeout_s", metric "perf" (higher is better)'
    stored 'map([.metric, .unit, .better])' \
        '[["items_per_second","items/s","higher"],["misses","","lower"],["perf","GFLOPS","higher"],["speedup","x","higher"]]'
}

@test "each day's rows are a run, and one NaN costs no other sample" {
    table 'benchmark,date,time\na,2024-01-01T10:00:00,10\na,2024-06-01,2\na,2024-06-01,NaN\na,2024-01-01T11:00:00,12\n'
    says "not finite are left out"
    stored 'map(.samples)' '[[10,12],[2]]'
}

@test "without dates, commits keep the file's order, and the last is the baseline" {
    table 'benchmark,time\na,2\n'
    printf 'benchmark,commit,time\na,z,4\na,y,3\na,x,1\n' >old.csv
    expect 1 gate --baseline old.csv v1
    expect 0 import old.csv --store other.db
    expect 0 show --store other.db --format json
    gives '.revisions | map(.commit)' '["z","y","x"]'
}

@test "a baseline of an imported table can be written to a pipe" {
    table 'benchmark,time\nfft,1\n'
    contains "$(bstore baseline v1 --output /dev/stdout | cat)" '"fft"'
}
