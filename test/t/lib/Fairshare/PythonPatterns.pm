# Python's patterns, as the extension reads them.
package Fairshare::PythonPatterns;

use strict;
use warnings;

use Exporter qw(import);
use JSON::PP qw(decode_json);

use Fairshare::Test qw(sql write_file read_file);

our @EXPORT_OK = qw(recorded_cases verdicts);

# Each is a pattern, a text, and what Python's re.match says: "yes", "no" or "error".
sub recorded_cases {
    return @{ decode_json(read_file('test/data/panda/patterns.json')) };
}

# For each pattern and text: "yes", "no", or the message of the error.
sub verdicts {
    my @cases = @_;
    my $file  = write_file('cases.json', JSON::PP->new->ascii->encode(\@cases));

    sql(<<'SQL');
CREATE OR REPLACE FUNCTION verdict(pattern text, field text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN coalesce(share_match((SELECT share_rules_agg(1, 'yes', ARRAY['***python:' || pattern])), field), 'no');
EXCEPTION WHEN invalid_regular_expression OR feature_not_supported THEN
    RETURN SQLERRM;
END $$
SQL
    my $text = sql(
        'CREATE TEMP TABLE cases (list json)',
        "\\copy cases FROM '$file' (FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')",
        'SELECT json_agg(verdict(value ->> 0, value ->> 1) ORDER BY ordinality) FROM cases, json_array_elements(list) WITH ORDINALITY'
    );
    return @{ decode_json($text) };
}

1;
