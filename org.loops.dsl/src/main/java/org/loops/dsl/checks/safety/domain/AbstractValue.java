package org.loops.dsl.checks.safety.domain;

import java.util.function.Consumer;

/**
 * What a variable holds. A form is an {@code int}, or a word whose bits are the form's low bits: it
 * is brought into the word's range only where that matters.
 */
public sealed interface AbstractValue permits LinearForm, Formula, AbstractArray {
  void forEachUnknown(Consumer<Unknown> action);
}
