// What the device and the host say to each other. The crate ptxkit-hostcall is the other side. Built images depend on
// all of this: add operations at the end, and change nothing else without a new IMAGE_VERSION.
//
// The mailbox is two rings of 64-bit words. A request is its arguments and then a word that names the operation:
//
//   number  TAG_NUMBER, and then the value
//   bytes   TAG_BYTES | length << 8, and then the bytes, padded to whole words
//   end     TAG_POST or TAG_CALL | operation << 8 | subject << 32
//
// Only a call gets a reply: the result, errno | the number of extra words << 16, and those words. In them, bytes are a
// length and the padded bytes. A failure is -1 with no extras. Either message may be longer than its ring.
#pragma once
#include "private.h"

#define IMAGE_VERSION 1
#define REQUEST_WORDS 32768
#define REPLY_WORDS 8192
// The most that one request reads.
#define MAX_READ 1048576

#define TAG_NUMBER 1
#define TAG_BYTES 2
#define TAG_POST 3
#define TAG_CALL 4

// Each counts words since the program began, and has one writer.
typedef struct {
  volatile u64 written, after_written[15], taken, after_taken[15];
} Counters;

typedef struct {
  Counters requests;
  volatile u64 request_words[REQUEST_WORDS];
  Counters replies;
  volatile u64 reply_words[REPLY_WORDS];
} Mailbox;

// As `subject; arguments -> extras`. A time is the nine ints of a struct tm and its offset from UTC. Stores are a
// count, and that many addresses with their bytes. Assignments are pairs: an argument's index << 1 | whether to
// allocate, and the bytes.
typedef enum {
  OP_EXIT,                // status
  OP_ABORT,
  OP_PRINT,               // file; format, values in the order of their uses -> stores
  OP_FORMAT,              // ; room, format, values -> stores, text
  OP_SCAN,                // file; format -> assignments
  OP_SCAN_TEXT,           // ; format, text -> assignments
  OP_PARSE_SIGNED,        // base; text -> length
  OP_PARSE_UNSIGNED,      // base; text -> length
  OP_PARSE_DOUBLE,        // ; text -> length
  OP_PARSE_FLOAT,         // ; text -> length
  OP_ERROR_TEXT,          // errno -> text
  OP_OPEN_STREAM,         // ; mode, path
  OP_REOPEN_STREAM,       // file; mode, path if any
  OP_ATTACH_STREAM,       // file; mode
  OP_TEMPORARY_STREAM,
  OP_WRITE,               // file; bytes
  OP_READ,                // file; count -> bytes
  OP_BORROW,              // file; the most bytes to read ahead -> bytes
  OP_GIVE_BACK,           // file; how many of those were not used
  OP_UNGET,               // file; byte
  OP_SEEK,                // file; offset, whence
  OP_TELL,                // file
  OP_FLUSH,               // file
  OP_FLUSH_ALL,
  OP_IS_AT_END,           // file
  OP_HAS_ERROR,           // file
  OP_CLEAR_ERROR,         // file
  OP_SET_BUFFERING,       // file; mode
  OP_OPEN,                // ; path, flags, mode
  OP_OPEN_UNIQUE,         // ; template -> path
  OP_CLOSE,               // file
  OP_RAW_WRITE,           // file; bytes
  OP_RAW_READ,            // file; count -> bytes
  OP_RAW_SEEK,            // file; offset, whence
  OP_IS_TERMINAL,         // file
  OP_REMOVE,              // ; path
  OP_UNLINK,              // ; path
  OP_RENAME,              // ; path, new path
  OP_ACCESS,              // mode; path
  OP_CLOCK,               // clock
  OP_UNIVERSAL_TIME,      // ; seconds -> time, zone's name
  OP_LOCAL_TIME,          // ; seconds, TZ if set -> time, zone's name
  OP_FROM_UNIVERSAL_TIME, // ; time -> time, zone's name
  OP_FROM_LOCAL_TIME,     // ; time, TZ if set -> time, zone's name
  OP_FORMAT_TIME,         // ; room, format, time, zone's name, TZ if set -> text
} Operation;
