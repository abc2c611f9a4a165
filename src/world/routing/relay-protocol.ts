/** Each stream carries one connection, which was made to this port. */
export const PORT_HEADER = 'relay-port';

/** The name that the client looked up, when it did not use the proxy. */
export const HOST_HEADER = 'relay-host';

/**
 * The relay opens this stream once it is listening. On being sent a byte it drops every connection that it has, those
 * still queued included, and sends the byte back.
 */
export const CONTROL_PATH = '/control';

/** The default of 10 MB would refuse new streams while a large download is under way. */
export const SESSION_OPTIONS = { maxSessionMemory: 1000 };
