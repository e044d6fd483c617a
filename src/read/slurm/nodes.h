/* Nodes from scontrol show nodes, or from sinfo -N with delimiters. */
#ifndef FAIRSHARE_READ_SLURM_NODES_H
#define FAIRSHARE_READ_SLURM_NODES_H

#include "read/reader.h"

/* For the table of formats */
extern bool scontrol_nodes_recognize(const Reader *reader, Subject subject, Span line,
									 Lines *lines);
extern bool sinfo_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern NodeRecords nodes_read(Reader *reader);

/* The same from JSON (nodes_json.c) */
extern bool scontrol_nodes_recognize_json(Subject subject, const JsonRecord *record);
extern bool sinfo_recognize_json(Subject subject, const JsonRecord *record);
extern NodeRecords nodes_read_json(Reader *reader);

#endif
