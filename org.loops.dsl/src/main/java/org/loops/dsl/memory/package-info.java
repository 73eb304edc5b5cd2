/**
 * Decides where arrays are. In Jasmin an array is a value, yet an assignment between arrays moves
 * no byte: both names come to stand for the same bytes. This package takes an expanded program,
 * puts such arrays in one place, proves that no name is read after its bytes were changed through
 * another, packs each frame, and gives a program that has only words and addresses.
 */
package org.loops.dsl.memory;
