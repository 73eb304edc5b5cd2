/**
 * Reads what a function's annotations declare. {@code TypeSyntax} parses the strings, {@code
 * WrittenTypes} collects the claims on each parameter and result, and {@code SignatureReader} makes
 * a {@code SecuritySignature} of them, with a variable for each level that is left open.
 */
package org.loops.dsl.checks.secrets.signatures;
