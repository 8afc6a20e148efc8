# SPDX-License-Identifier: MIT
"""Real programs that allocate a lot, as commands with their environment."""

from pathlib import Path

HERE = Path(__file__).resolve().parent

PYTHON = """
import ast, difflib, inspect, json, sys
source = inspect.getsource(difflib)
for turn in range(int(sys.argv[1])):
    tree = ast.dump(ast.parse(source))
    rows = [{"word": word, "place": place} for place, word in enumerate(source.split())]
    assert len(json.loads(json.dumps(rows))) == len(rows) and tree
"""

SQL = """
create table item(id integer primary key, name text, weight real);
create index item_name on item(name);
with recursive n(i) as (select 1 union all select i + 1 from n where i < {rows})
  insert into item select i, printf('item %d', i * 7919 % 100003), i / 3.0 from n;
select count(*), sum(length(names)) from
  (select group_concat(upper(name)) as names from item group by id % 1000);
"""

# Each thread is an interpreter of its own, and is started by a module that perl has dlopened.
PERL = r"""
use threads; use Text::Wrap; use Data::Dumper;
sub work {
    for my $turn (1 .. $ARGV[0]) {
        my %places;
        my $text = join " ", map { sprintf "word%x", $_ * $turn % 509 } 1 .. 2000;
        push @{$places{$1}}, { at => pos $text } while $text =~ /(\w+)/g;
        length Dumper(\%places) > length wrap("", "", join " ", sort keys %places) or die;
    }
}
$_->join for map { threads->create(\&work) } 1 .. 4;
"""


def programs(scale):
    """At a scale of 1, each makes roughly a million allocations."""
    return {
        "python3": (["/usr/bin/python3", "-c", PYTHON, str(6 * scale)], {"PYTHONMALLOC": "malloc"}),
        "sqlite3": (["sqlite3", ":memory:", SQL.format(rows=150_000 * scale)], {}),
        "g++": (["g++", "-O2", "-S", "-o", "/dev/null", str(HERE / "templates.cpp")], {}),
        "perl, 4 threads": (["perl", "-e", PERL, str(10 * scale)], {}),
    }
