\echo Use "ALTER EXTENSION fairshare UPDATE" to load this file. \quit
