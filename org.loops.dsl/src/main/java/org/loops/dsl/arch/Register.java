package org.loops.dsl.arch;

import java.util.Comparator;
import java.util.Locale;

/** One register of a processor. */
public interface Register {
  Comparator<Register> IN_ORDER = Comparator.comparingInt(Register::number);

  /** In capitals, and at the narrowest width that holds any value of its bank. */
  String name();

  /** In lower case, as the editor shows it while it holds a value of so many bits. */
  default String nameFor(int bits) {
    return name().toLowerCase(Locale.ROOT);
  }

  Bank bank();

  /** Its place in {@link Target#registers}. */
  int number();
}
