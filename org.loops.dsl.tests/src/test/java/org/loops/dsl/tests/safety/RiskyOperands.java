package org.loops.dsl.tests.safety;

import org.loops.dsl.tests.harness.Dice;

/**
 * Writes an export function in which an instruction needs an aligned operand. The operand is
 * reached through slices, calls and loops, at offsets that are mostly right.
 */
final class RiskyOperands {
  /** The callees and the global that the functions use. */
  static final String PRELUDE =
      """
      u8[3] ODD = {1, 2, 3};
      u8[256] TABLE = {%s0};
      fn same(reg ptr u8[64] x) -> reg ptr u8[64] { x[0] = 1; return x; }
      """
          .formatted("7, ".repeat(255));

  private final Dice dice;
  private final String name;
  private final StringBuilder callees = new StringBuilder();

  private RiskyOperands(String name, Dice dice) {
    this.name = name;
    this.dice = dice;
  }

  /** It takes an array of 256 bytes, a pointer to as many, and any two words. */
  static String of(String name, Dice dice) {
    RiskyOperands writer = new RiskyOperands(name, dice);
    String body = writer.body();
    return """
        %sexport fn %s(reg mut ptr u8[256] a, reg u64 p j m) -> reg ptr u8[256], reg u64 {
          stack u8[3] odd; stack u8[256] s; stack u8[64] part; reg ptr u8[64] b; reg u64 i k;
          reg u128 v = #set0_128();
          odd[0] = ODD[1];
          for i = 0 to 256 { s[i] = odd[0]; }
          %s
          k = #VPEXTR_64(v, 0);
          return a, k;
        }
        """
        .formatted(writer.callees, name, body);
  }

  private String body() {
    String array = dice.oneOf("a", "a", "s", "TABLE");
    String slice = "%s b = %s[k:64];".formatted(offset(), array);
    return switch (dice.below(9)) {
      case 0 -> offset() + use("[:u128 p + k]");
      case 1 -> "p += %d;".formatted(constant()) + inCallee("reg u64 x", "p", "[:u128 x + k]");
      case 2 -> offset() + use(array + ".[:u128 k]");
      case 3 -> slice + inCallee("reg ptr u8[64] x", "b", "x.[:u128 k]");
      case 4 ->
          "for k = %d to 128, %d { b = %s[k:64]; %s }"
              .formatted(constant(), dice.oneOf(16, 32, 24), array, use("b[:u128 1]"));
      case 5 -> offset() + "b = s[k:64]; b = same(b);" + use("b[:u128 2]");
      case 6 ->
          "%s b = s[k:64]; b = #copy_8(TABLE[1:64]); %s".formatted(offset(), use("b[:u128 0]"));
      case 7 ->
          "part = #copy_8(a[1:64]); %s s[32:64] = part; a[0] = s[40];"
              .formatted(use("part[:u128 1]"));
      default -> slice + use("b.[:u128 %d]".formatted(constant()));
    };
  }

  private int constant() {
    return dice.oneOf(0, 0, 16, 16, 32, 8, 1);
  }

  /** Sets {@code k} to at most 48. */
  private String offset() {
    return switch (dice.below(5)) {
      case 0 -> "k = j; k &= %d;".formatted(dice.oneOf(48, 16, 24, 31));
      case 1 -> "k = j; k &= 3; k <<= %d;".formatted(dice.oneOf(4, 4, 3));
      case 2 -> "k = 16; if (j < 9) { k = %d; }".formatted(constant());
      case 3 -> "k = j; k &= 31; if (k & %d != 0) { k = 0; }".formatted(dice.oneOf(15, 15, 7));
      default -> "k = %d;".formatted(constant());
    };
  }

  /** The callee takes its offset from another word, so that two odd ones never cancel. */
  private String inCallee(String parameter, String argument, String operand) {
    callees.append(
        "%sfn %s_inner(%s, reg u64 j, reg u128 v) -> reg u128 { reg u64 k; %s %s return v; }\n"
            .formatted(dice.oneOf("", "inline "), name, parameter, offset(), use(operand)));
    return "v = %s_inner(%s, m, v);".formatted(name, argument);
  }

  private String use(String operand) {
    return dice.oneOf(
            "v = #AESENC(v, %s);",
            "v = #PCLMULQDQ(v, %s, 1);",
            "v = #PADD_4u32(%s, v);",
            "v = #AESDEC(v, 1 < 2 ? %s : v);")
        .formatted(operand);
  }
}
