-- Put the text of the shares' or the jobs' file (:role) into the table pg_temp.file.
DROP TABLE IF EXISTS pg_temp.file;
CREATE TEMP TABLE file (lines_before integer, content text);
\setenv role :role
\copy file FROM PROGRAM 'awk -v whole=1 -f chunks.awk "$role.in"'
