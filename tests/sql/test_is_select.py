"""`is select` holds for one statement that only reads, whichever database gets it."""

import subprocess
import sys

import pytest

from mcprun.parsing.sql import MAX_SQL_LENGTH, is_select

READS = r"""
select 1
SELECT * FROM t;
select 1; -- done
select 1; --done
/* it's; a note */ select 1 /* update */ ;
# a note↵select 1
--a note↵select 1
select 'delete from t; drop table t', "update", last_update, deleted, into_date, share from t
select date_trunc('month', d), to_char(d, 'YYYY-MM'), string_agg(x, ';' order by x) from t group by 1, 2
select sum(a) filter (where b > 0), rank() over (partition by a order by b rows 2 preceding) from t
select percentile_cont(0.5) within group (order by a), a::numeric(10,2), cast(a as varchar(9)) from t
with recursive n(i) as (select 1 union all select i + 1 from n where i < 9) select * from n
with a as materialized (select 1), "b c"(x) as (select 2) select * from a join "b c" using (x)
(select 1) union (select 2) except select 3 order by 1 limit 5
select 地区, sum(金额) as 合计 from 订单 where 状态 = '已付；' group by 地区
select `金额(元)`, date_format(d, '%Y-%m'), group_concat(a separator ';') from `订单` limit 1, 5
select ifnull(a, "none"), date_sub(now(), interval 7 day), 'it\'s' from t use index (i)
select strftime('%Y', d), julianday('now'), [a b], iif(a, 1, 2) from t where a glob 'x*'
select d from generate_series('2026-01-01'::date, '2026-02-01', interval '1 day') as g(d)
select * from (values (1, 'a')) v(id, name), lateral unnest(array[1, 2]) with ordinality u(a, n)
select data->>'a', data #>> '{a,b}', data @> '{}', tags[1], jsonb_array_length(data) from t
select distinct on (a) extract(year from d), d at time zone 'UTC', make_interval(days := 1) from t
select * from t where a ~ '\d+' and b like 'a\_%' escape '\' and c = any(array['x']) and d not in (1)
select $$it's$$, E'a\n', pg_catalog.lower(a), substring(a from 1 for 2) from public.t
select a, count(*) from t group by grouping sets ((a), ()) having (count(*) > 1) fetch first 5 rows only
select /*+ MAX_EXECUTION_TIME(1000) */ case when exists (select 1) then (1) else (2) end
select * from t where a = replace('a~b', '~', substr('\\', 1, 1))
values (1), (2)
explain (analyze, format json) select 1
explain query plan select 1
show tables
describe `orders`
pragma table_info('t')
"""
WRITES = r"""
;
-- nothing
update t set a = 1
select 1; select 2
select 1; drop table t
select 1; 'unclosed
with gone as (delete from t returning *) select * from gone
with a as (insert into t values (1) returning *) select 1
with a as (select 1) update t set a = 1
select * into u from t
select 1 into outfile '/tmp/a'
select 1into outfile '/tmp/a'
select * from t for update
select * from (select * from t for key share) a
select * from t lock in share mode
select refund_order(7)
select refund_order /* a */ (7)
select 退款(7)
select "lower"(a)
select `lower`(a)
select lower(refund_order(7))
select * from refund_order(7)
select * from t, refund_order(7) as r(a)
select * from t join lateral refund_order(a) r on true
select 1 order by (select refund_order(7))
select public.lower(a)
select "public" . count(a)
select my_pg_catalog.lower(a)
select distinct on (a) refund_order(7) from t
select * from refund_order(a) as (b int)
select nextval('s')
select s.nextval from dual
select next value for s
select setval('s', 1)
select pg_sleep(9)
select sleep(9)
select get_lock('a', 1)
select pg_advisory_lock(1)
select set_config('a', 'b', false)
select query_to_xml('delete from t', true, true, '')
select * from dblink('a', 'delete from t') as t(a int)
select lo_unlink(1)
select load_extension('a')
select a operator(public.+) b
select @a := 1
explain analyze delete from t
explain (analyze) select refund_order(7)
explain analyze create table u as select 1
describe analyze drop table t
show tables where refund_order(7)
pragma user_version = 1
call refund_order(7)
select 1 /*! , refund_order(7) */
select 1 /*M!100000 , refund_order(7) */
select 'a\'; drop table t; -- '
select 'a\'', refund_order(7) -- '
select "a\"", refund_order(7) -- "
select E'a'↵'\'', refund_order(7), '\' -- '
select $$, refund_order(7), $$
select $a$'$a$, refund_order(7) -- '
select 1 --1, refund_order(7)
select 1 # 1, refund_order(7)
select 1 /* /* */ ' */ , refund_order(7) -- '
/* /* */ select 1 -- */ drop table t
select 1 as [a'], load_extension(a) -- ']
select @lower('), load_extension(a) -- ')
select from where
select (1
select 'a
all good
"""


def statements(text):
    return [line.replace("↵", "\n") for line in text.strip().splitlines()]


@pytest.mark.parametrize("sql", statements(READS))
def test_a_query_is_a_read(sql):
    assert is_select(sql)


@pytest.mark.parametrize("sql", [*statements(WRITES), "", "select 1\0", "select 1 -- a\r; drop table t"])
def test_anything_else_is_a_write(sql):
    assert not is_select(sql)


@pytest.mark.parametrize("nested", ["(", "(select ", "array[", "date(", "cast("])
def test_deep_nesting_is_a_write(nested):
    assert not is_select("select " + nested * 5000)


@pytest.mark.parametrize("sql", ["select 1 from t" + " join u" * 40, f"select {'array[' * 40}1{']' * 40}"])
def test_what_would_take_exponential_time_is_a_write(sql):
    assert not is_select(sql)


def test_a_huge_query_is_a_write():
    assert not is_select("select 1" + " " * MAX_SQL_LENGTH)


def test_the_parser_is_loaded_only_for_a_query_and_prints_nothing():
    program = """
import sys, mcprun.cli.run
from mcprun.parsing.sql import is_select
print(is_select("update t set a = 1"), "sqlglot" in sys.modules, is_select("select json_extract(`a`, '[')"))
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("False False True\n", "")
