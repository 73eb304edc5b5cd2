/**
 * The resident compiler: a JVM that stays, and runs the commands of one user. It knows nothing of
 * what a command does. Its client is the shell script {@code lib/client.sh}, so the two speak
 * through what a shell can use, which is files and named pipes in a private folder.
 *
 * <ol>
 *   <li>The client makes a folder for its {@code Call}, with a {@code Request} and a pipe for the
 *       reply. It writes the folder's name to the queue, a pipe that the {@code Server} reads. If
 *       none does, the client first runs the {@code Starter}.
 *   <li>While the command runs, the server sends empty lines. So each side learns from the pipe
 *       when the other has gone.
 *   <li>What the command prints goes to a {@code Spool}. The last line of the reply has the exit
 *       status and the spool's files, and only then does the client print anything.
 * </ol>
 *
 * <p>A reply that ends without that line makes the client run the command in a JVM of its own. That
 * is the one remedy for a server that has died, and for a command that it cannot run faithfully.
 */
package org.loops.dsl.ide.server;
