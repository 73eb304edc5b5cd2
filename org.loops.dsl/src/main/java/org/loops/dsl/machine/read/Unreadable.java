package org.loops.dsl.machine.read;

/** Why the line at hand is refused. Trusted. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unreadable(String reason) {
    super(reason, null, false, false);
  }

  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Unreadable(otherwise);
    }
  }

  public static Unreadable mnemonic(String mnemonic) {
    return new Unreadable("`%s` is no instruction that loopc knows".formatted(mnemonic));
  }

  public static Unreadable operands(String mnemonic) {
    return new Unreadable("loopc knows no `%s` with these operands".formatted(mnemonic));
  }

  public static Unreadable operand(String text) {
    return new Unreadable("`%s` is no operand that loopc can read".formatted(text));
  }
}
