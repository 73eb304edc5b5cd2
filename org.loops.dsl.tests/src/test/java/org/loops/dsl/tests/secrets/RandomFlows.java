package org.loops.dsl.tests.secrets;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import org.loops.dsl.tests.harness.Dice;

/**
 * Writes a short, safe program in which secret and public values mix, with every kind of loop and
 * pattern. About half of them leak. The parameters {@code s} and {@code key} are secret, and so is
 * memory. The first result is declared public.
 */
final class RandomFlows {
  /** What a program has besides the common shapes. */
  enum Dialect {
    /** Nothing on which jasmin-ct's verdict differs. */
    COMMON,
    /** Any spelling of its type, annotated locals, run-time slices and {@code ArrayInit}. */
    SLICES,
    /** The same program, with a cell at a run-time index for each of the last two. */
    CELLS
  }

  static final int ARRAY_BYTES = 8;
  static final int MEMORY_BYTES = 32;
  private static final int DEEPEST = 2;

  private static final String FRAME =
      """
      u8[8] TABLE = {1, 1, 1, 1, 1, 1, 1, 1};
      fn pick(reg u64 x y) -> reg u64 { return x; }
      fn mix(reg u64 x y) -> reg u64, reg u64 { y ^= x; return x, y; }
      inline fn cell(reg ptr u8[8] t, reg u64 i) -> reg u64 { i &= 7; i = (64u)t[i]; return i; }
      fn put(reg ptr u8[8] t, reg u64 x) -> reg ptr u8[8] { t[1] = x; return t; }
      fn get(reg ptr u8[1] t) -> reg u64 { reg u64 x = (64u)t[0]; return x; }
      fn set(reg ptr u8[1] t, reg u64 x) -> reg ptr u8[1] { t[0] = x; return t; }
      #[%1$s]
      export fn f(reg u64 p, %2$sreg u64 s, reg ptr u8[8] open, %2$sreg ptr u8[8] key, reg u64 memory)
          -> reg u64, reg u64 {
        reg u64 a b c i0 i1 x0 x1 ms; reg u8 e0 e1; stack u64 slot; stack u8[8] t; reg u64[2] r;
        reg u64 at; reg ptr u8[1] q; stack u8[1] u; #[secret] reg u64 hidden; #[public] reg u64 known;
        %3$s
        a = p; b = s; c = 2; slot = c; t[:u64 0] = c; r[0] = 0; r[1] = 1;
        %4$s
        return c, b;
      }
      """;
  private static final String TYPE =
      "ct=\"public * secret * public * secret * public -> public * secret\"";
  private static final String SPECULATIVE_TYPE =
      "sct=\"transient * secret * {ptr: transient, val: transient} * {ptr: transient, val: secret} * transient -> transient * secret\"";

  private static final String LOAD = "%1$s = (64u)%2$s[at];";
  private static final String STORE = "t[at] = %1$s;";

  private final Dice dice;
  private final boolean hardened;
  private final Dialect dialect;

  private RandomFlows(long seed, boolean hardened, Dialect dialect) {
    this.dice = new Dice(seed * 0x9e3779b97f4a7c15L);
    this.hardened = hardened;
    this.dialect = dialect;
  }

  /** In a hardened one, most branches update the msf, and some values are protected. */
  static String program(long seed, boolean hardened, Dialect dialect) {
    return new RandomFlows(seed, hardened, dialect).program();
  }

  private String program() {
    String own = hardened ? SPECULATIVE_TYPE : TYPE;
    String other = hardened ? TYPE : SPECULATIVE_TYPE;
    String lowered = own.replaceAll("secret(?=.*->)", hardened ? "transient" : "public");
    int spelling = dialect == Dialect.COMMON ? 0 : dice.below(5);
    String type =
        switch (spelling) {
          case 0 -> own;
          case 1 -> other;
          case 2 -> own.replaceFirst("secret", "secert");
          case 3 -> lowered + ", " + other;
          default -> lowered;
        };
    return FRAME.formatted(
        type,
        type.equals(lowered) ? "#[secret] " : "",
        hardened ? "ms = #init_msf();" : "",
        body());
  }

  private String body() {
    return Stream.generate(() -> statement(0, false))
        .limit(dice.between(2, 4))
        .collect(joining("\n  "));
  }

  private String block(int depth, boolean inLoop) {
    return Stream.generate(() -> statement(depth + 1, inLoop))
        .limit(dice.between(1, 2))
        .collect(joining(" "));
  }

  private String target() {
    return dice.oneOf("a", "b", "b", "c");
  }

  private String word() {
    return dice.oneOf("a", "a", "c", "c", "p", "b");
  }

  private String array() {
    return dice.oneOf("open", "open", "t", "t", "key");
  }

  private String index() {
    return dice.toss() ? "%d".formatted(dice.below(ARRAY_BYTES)) : "(%s & 7)".formatted(word());
  }

  private String comparison() {
    return dice.oneOf("(%s & 1) == 0", "(%s & 6) < 3", "%s <s 0").formatted(word());
  }

  private String hardening() {
    return hardened && !dice.oneIn(6) ? "#[update_msf=ms] " : "";
  }

  private String statement(int depth, boolean inLoop) {
    if (inLoop && dice.oneIn(5)) {
      return "%sif %s { %s; }"
          .formatted(hardening(), comparison(), dice.oneOf("break", "continue"));
    }
    if (hardened && dice.oneIn(4)) {
      return "%1$s = #protect(%1$s, ms);".formatted(target());
    }
    if (dialect != Dialect.COMMON && dice.oneIn(4)) {
      return dice.oneIn(4) ? annotatedLocal() : guardedAccess();
    }
    return depth < DEEPEST && dice.oneIn(2 + depth) ? compound(depth, inLoop) : simple();
  }

  private String annotatedLocal() {
    return "%1$s = %2$s; %3$s = %1$s;".formatted(dice.oneOf("hidden", "known"), word(), target());
  }

  /** Two spellings of an access, over a word, an array and the head of an {@code if}. */
  private record Twins(String sliced, String plain) {}

  /** It is in bounds only if its branch is predicted rightly. Often its effect is then shown. */
  private String guardedAccess() {
    String guard = hardening() + "if at < 8";
    Twins twins =
        dice.oneOf(
            new Twins("q = %2$s[at:1]; %1$s = (64u)q[0];", LOAD),
            new Twins("%1$s = get(%2$s[at:1]);", LOAD),
            new Twins("u = #copy(%2$s[at:1]); %1$s = (64u)u[0];", LOAD),
            new Twins("#bits_lsb(%1$s:8) = %2$s[at:1];", LOAD),
            new Twins("q = t[at:1]; q[0] = %1$s; t[at:1] = q;", STORE),
            new Twins("t[at:1] = set(t[at:1], %1$s);", STORE),
            new Twins(
                "ArrayInit(u); %3$s { u[0] = 1; } %1$s = (64u)u[0];",
                "%3$s { u[0] = 1; } %1$s = (64u)TABLE[at];"));
    String x = target();
    String access = dialect == Dialect.SLICES ? twins.sliced() : twins.plain();
    return "at = %s; at += p; at &= 15; %s { %s } %s"
        .formatted(
            word(),
            guard,
            access.formatted(x, array(), guard),
            dice.oneOf(
                "", "[memory + (%s & 7)] = 0;".formatted(x), "c = slot; [memory + (c & 7)] = 0;"));
  }

  private String simple() {
    String x = target();
    return switch (dice.below(20)) {
      case 0, 1 -> "%s = %s;".formatted(x, dice.oneIn(3) ? "3" : word());
      case 2, 3 -> "%s %s= %s;".formatted(x, dice.oneOf("+", "^", "*"), word());
      case 4 -> "%s = %s if %s;".formatted(x, word(), comparison());
      case 5, 6 -> "%s = (64u)%s[%s];".formatted(x, array(), index());
      case 7, 8 -> "t[%s] = %s;".formatted(index(), word());
      case 9 -> "%s = [memory + %s];".formatted(x, index());
      case 10 -> "[memory + %s] = %s;".formatted(index(), word());
      case 11 -> dice.oneOf("slot = %s;", "%s = slot;", "r[0] = %s;", "%s = r[0];").formatted(x);
      case 12 -> "%s = %s %% (%s | 1);".formatted(x, word(), word());
      case 13 -> "%s = pick(%s, %s);".formatted(x, word(), word());
      case 14 -> "%s = mix(%s, %s);".formatted(dice.oneOf("a, b", "b, c", "c, a"), word(), word());
      case 15 -> "%s = cell(%s, %s);".formatted(x, array(), word());
      case 16 ->
          dice.toss()
              ? "t = put(t, %s);".formatted(x)
              : "t = #copy(%s);".formatted(dice.oneOf("open", "key"));
      case 17 -> "#bits_lsb(%s:12, _:4) = %s[2:2];".formatted(x, array());
      case 18 -> "t[4:2] = #bits_msb(%s:4, %s:12);".formatted(word(), word());
      default ->
          dice.oneOf(
              "a, c = #swap(a, c);", "a, b = #swap(a, b);", "#spill(b); t[0] = c; #unspill(b);");
    };
  }

  private String compound(int depth, boolean inLoop) {
    return switch (dice.below(8)) {
      case 0 -> branch(comparison(), "", depth, inLoop);
      case 1, 2 -> counted(depth);
      case 3, 4 -> each(depth);
      case 5, 6 -> quantified(depth, inLoop);
      default -> branch(match(depth), "", depth, inLoop);
    };
  }

  private String branch(String condition, String annotation, int depth, boolean inLoop) {
    String otherwise = dice.toss() ? "" : " else { %s }".formatted(block(depth, inLoop));
    return "%s%sif %s { %s }%s"
        .formatted(hardening(), annotation, condition, block(depth, inLoop), otherwise);
  }

  /** The bound is in a variable of its own, which no body writes. */
  private String counted(int depth) {
    String bound = "x%d = %s & 3; ".formatted(depth, word());
    String body = "{ %s += i%d; %s }".formatted(target(), depth, block(depth, true));
    return switch (dice.below(4)) {
      case 0 -> "#[inline] for i%d = 0 to 2 %s".formatted(depth, body);
      case 1 -> bound + hardening() + "for i%1$d = x%1$d downto 0, 2 %2$s".formatted(depth, body);
      case 2 ->
          bound
              + "i%d = 0; ".formatted(depth)
              + hardening()
              + "while { i%1$d += 1; } (i%1$d < x%1$d) %2$s".formatted(depth, body);
      default ->
          bound + hardening() + "for i%1$d = 0 to x%1$d %2$s%3$s".formatted(depth, spill(), body);
    };
  }

  private String spill() {
    return dice.oneIn(3) ? "[spill] " : "";
  }

  /** What must come first, the head of a loop over a domain, and its element as a word. */
  private record Head(String before, String text, String element) {}

  private Head head(int depth) {
    String count = "x%d = %s & 3; ".formatted(depth, word());
    String order = dice.oneIn(4) ? "reversed " : "";
    String cells = "e%d in %s".formatted(depth, order);
    String words = "i%d in %s".formatted(depth, order);
    String cell = "(64u)e" + depth;
    return switch (dice.below(6)) {
      case 0 -> new Head("", cells + array() + "[1:3]", cell);
      case 1 -> new Head(count, cells + "%s[2:x%d]".formatted(array(), depth), cell);
      case 2 -> new Head(count, cells + "[memory : x%d]".formatted(depth), cell);
      case 3 -> new Head(count, words + "(0..<x%d)".formatted(depth), "i" + depth);
      case 4 -> new Head("", words + "(1..2)", "i" + depth);
      default -> new Head("", words + "(p, %s)".formatted(dice.oneOf("s", "3")), "i" + depth);
    };
  }

  private String each(int depth) {
    Head head = head(depth);
    return "%s%sfor %s { %s ^= %s; %s }"
        .formatted(
            head.before(), hardening(), head.text(), target(), head.element(), block(depth, true));
  }

  private String quantified(int depth, boolean inLoop) {
    Head head = head(depth);
    String test =
        dice.toss()
            ? "(%s & 1) == 0".formatted(head.element())
            : "%s < %s".formatted(head.element(), word());
    String loop =
        "for %s %s: %s(%s)"
            .formatted(
                dice.oneOf("any", "all", "none", "2"),
                head.text(),
                dice.oneIn(3) ? "{ b += 1; } " : "",
                test);
    if (dice.oneIn(4)) {
      loop = "(%s) %s %s".formatted(loop, dice.oneOf("&&", "||"), comparison());
    }
    String annotation = dice.toss() ? "#[constant_time] " : "";
    return head.before()
        + (dice.toss()
            ? branch(loop, annotation, depth, inLoop)
            : "%s%s%s = %s;".formatted(hardening(), annotation, target(), loop));
  }

  private String match(int depth) {
    String x = target();
    return switch (dice.below(5)) {
      case 0, 1 -> "#bits_msb(1:1, %s:7, ...) = %s".formatted(x, array());
      case 2 ->
          "#bits_lsb(%s:16, ...) = [memory : (%s & 3)]".formatted(x, dice.oneOf("p", "p", "s"));
      case 3 -> "#bits_msb(_:6, %1$s:2, [x%2$d : %1$s], ...) = [memory : 3]".formatted(x, depth);
      default ->
          "#bits_msb(%s:8, [x%d : 2], ...[_ : i%<d]) = [memory : (%s & 7)]"
              .formatted(x, depth, dice.oneOf("p", "p", "s"));
    };
  }
}
