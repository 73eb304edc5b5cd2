/**
 * Types blocks. {@code StatementReader} takes each statement and its annotations, and hands it to
 * the reader of its kind.
 */
package org.loops.dsl.frontend.statements;
