/**
 * Decides where arrays are. In Jasmin an array is a value, yet an assignment between arrays moves
 * no byte: both names come to stand for the same bytes. {@code MemoryLayout} takes an expanded
 * program, and gives one that has only words and addresses.
 *
 * <p>{@code Aliases} puts such arrays in one place, and {@code Ownership} proves that no name is
 * read after its bytes were changed through another. {@code FramePacking} gives the stack variables
 * their offsets, and {@code AddressLowering} rewrites the accesses.
 */
package org.loops.dsl.memory;
