# shellcheck shell=sh
# For bench/shards: two more throwaway servers, each with a table of jobs, joined in this database as docs/input.md says.

# shellcheck source=test/server.sh
. test/server.sh
server_bin=$(dirname "$(command -v initdb)")
columns='(shard integer, share text, status text, amount float8, started timestamptz, ended timestamptz)'
shard_homes=

start_shards() {
	psql -Xq -v ON_ERROR_STOP=1 -c 'CREATE EXTENSION postgres_fdw' -c "CREATE TABLE jobs $columns PARTITION BY LIST (shard)"
	for shard in 1 2; do
		home=$(
			start_server "$server_bin" "-c shared_buffers=${SHARED_BUFFERS:-32MB}" >&2
			psql -Xq -c 'CREATE EXTENSION fairshare' -c "CREATE TABLE jobs $columns" >&2
			echo "$server_home"
		)
		shard_homes="$shard_homes $home"
		psql -Xq -v ON_ERROR_STOP=1 <<-SQL
			CREATE SERVER shard_$shard FOREIGN DATA WRAPPER postgres_fdw
			    OPTIONS (host '$home', dbname 'postgres', extensions 'fairshare', async_capable 'true', batch_size '1000', fetch_size '10000');
			CREATE USER MAPPING FOR CURRENT_USER SERVER shard_$shard;
			CREATE FOREIGN TABLE jobs_$shard PARTITION OF jobs FOR VALUES IN ($shard) SERVER shard_$shard OPTIONS (table_name 'jobs');
		SQL
	done
}

shard_home() {
	echo "$shard_homes" | cut -d' ' -f$(($1 + 1))
}

stop_shard() {
	server_home=$(shard_home "$1")
	stop_server
}

stop_shards() {
	stop_shard 1
	stop_shard 2
}
