package org.loops.dsl.arch;

import java.util.Comparator;

/** One register of a processor. */
public interface Register {
  Comparator<Register> IN_ORDER = Comparator.comparingInt(Register::number);

  /** In capitals, and at the narrowest width that holds any value of its bank. */
  String name();

  /** In lower case, as the editor shows it while it holds a value of so many bits. */
  String nameFor(int bits);

  Bank bank();

  /** Its place in {@link Target#registers}. */
  int number();
}
