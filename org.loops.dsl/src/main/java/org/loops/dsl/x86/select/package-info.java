/**
 * The x86-64 instructions for words, addresses and conditions. {@code Words} offers them to {@code
 * backend.select}. {@code Forwarding} then folds copies and loads into their readers.
 */
package org.loops.dsl.x86.select;
