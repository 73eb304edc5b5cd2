/**
 * The command line. {@code Main} turns every outcome into an exit status; {@code CompileCommand}
 * and the subcommands do the work, and speak to the user through one {@code Terminal}.
 */
package org.loops.dsl.ide.cli;
