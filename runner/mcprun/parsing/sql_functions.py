"""The names that may stand before a parenthesis in a SQL statement that only reads."""

_KEYWORDS = """
    against all and any array as asymmetric between both by case cube distinct else escape except exists
    filter first for from group grouping having ilike in index intersect interval is join key lateral leading
    like limit match materialized next not offset on or over overlaps partition range regexp rlike rollup row
    rows select sets some symmetric then to trailing union using values when where xor zone bernoulli system
"""
_TYPES = """
    binary bit char character datetime dec decimal double float int integer nchar numeric nvarchar timestamptz
    varbinary varchar varying
"""
_AGGREGATES = """
    any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp cume_dist
    dense_rank every first_value group_concat lag last_value lead max median min mode nth_value ntile
    percent_rank percentile percentile_cont percentile_disc rank regr_avgx regr_avgy regr_count regr_intercept
    regr_r2 regr_slope regr_sxx regr_sxy regr_syy row_number std stddev stddev_pop stddev_samp string_agg sum
    total var_pop var_samp variance
"""
_VALUES = """
    cast coalesce convert greatest if ifnull iif isnull least likely nullif num_nonnulls num_nulls pg_typeof
    typeof unlikely
"""
_NUMBERS = """
    abs acos asin atan atan2 bin bit_count cbrt ceil ceiling conv cos cot crc32 degrees div exp factorial
    floor gcd lcm ln log log10 log2 mod oct pi pow power radians rand random round scale sign sin sqrt tan
    to_number trim_scale trunc truncate width_bucket
"""
_TEXT = """
    ascii bin_to_uuid bit_length btrim char_length character_length chr concat concat_ws convert_from
    convert_to decode elt encode field find_in_set format from_base64 gen_random_uuid glob hex inet_aton
    inet_ntoa initcap instr lcase left length locate lower lpad ltrim md5 mid normalize octet_length ord
    overlay position printf quote quote_ident quote_literal quote_nullable regexp_count regexp_instr
    regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
    regexp_substr repeat replace reverse right rpad rtrim sha1 sha2 sha256 sha512 similarity soundex space
    split_part starts_with strcmp string_to_array string_to_table strpos substr substring substring_index text
    to_base64 to_hex translate trim ucase unaccent unhex unicode upper uuid uuid_to_bin
    phraseto_tsquery plainto_tsquery setweight to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd
    websearch_to_tsquery
"""
_DATES = """
    adddate addtime age clock_timestamp convert_tz curdate current_date current_time current_timestamp curtime
    date date_add date_bin date_format date_part date_sub date_trunc datediff daterange day dayname dayofmonth
    dayofweek dayofyear extract from_days from_unixtime hour isfinite julianday justify_days justify_hours
    justify_interval last_day localtime localtimestamp make_date make_interval make_time make_timestamp
    make_timestamptz makedate maketime microsecond minute month monthname now period_add period_diff quarter
    sec_to_time second statement_timestamp str_to_date strftime subdate subtime sysdate time time_format
    time_to_sec timediff timestamp timestampadd timestampdiff timezone to_char to_date to_days to_seconds
    to_timestamp transaction_timestamp tsrange tstzrange unix_timestamp unixepoch utc_date utc_time
    utc_timestamp week weekday weekofyear year yearweek
"""
_ARRAYS = """
    array_append array_cat array_dims array_length array_lower array_position array_positions array_prepend
    array_remove array_replace array_to_json array_to_string array_upper cardinality generate_series
    generate_subscripts int4range int8range isempty numrange row_to_json to_json to_jsonb unnest
"""
_JSON = """
    agg array array_elements array_elements_text array_length arrayagg build_array build_object contains
    contains_path each each_text exists extract extract_path extract_path_text group_array group_object insert
    keys length merge_patch object object_agg object_keys objectagg overlaps patch path_exists path_query
    path_query_array path_query_first populate_record populate_recordset pretty query quote remove replace
    search set strip_nulls to_record to_recordset tree type typeof unquote valid value
"""  # each follows json_ or jsonb_
_CATALOG = """
    col_description current_database current_schema current_schemas current_setting current_user database
    format_type json obj_description pg_database_size pg_get_constraintdef pg_get_expr pg_get_indexdef
    pg_get_userbyid pg_get_viewdef pg_indexes_size pg_relation_size pg_size_pretty pg_table_is_visible
    pg_table_size pg_total_relation_size pragma_foreign_key_list pragma_index_info pragma_index_list
    pragma_table_info schema sqlite_version to_regclass user version
"""

_FUNCTIONS = _AGGREGATES + _VALUES + _NUMBERS + _TEXT + _DATES + _ARRAYS + _CATALOG
_JSON_FUNCTIONS = [f"{prefix}_{name}" for prefix in ("json", "jsonb") for name in _JSON.split()]

KNOWN_NAMES = frozenset([*(_KEYWORDS + _TYPES + _FUNCTIONS).split(), *_JSON_FUNCTIONS])
