package org.loops.dsl.tests.vector;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A loop that reads {@code x} and {@code y} and writes {@code z}, which may be {@code x}, or lie
 * anywhere across it.
 */
final class RandomVectorLoop implements RandomLoop {
  private static final int MOST_ITERATIONS = 100;
  private static final int MOST_APART = 80;

  private enum Head {
    COUNTED,
    RANGE,
    CELLS
  }

  private enum Sharing {
    APART,
    IN_PLACE,
    OVERLAPPING
  }

  private final Dice dice;
  private final StringBuilder body = new StringBuilder();
  private final RandomWords words;
  private final Head head;
  private final Sharing sharing;
  private final boolean quantified;
  private final boolean down;
  private final int step;
  private final int first;
  private final OptionalInt iterations;
  private final String counterType;
  private final RandomBuffer x;
  private final RandomBuffer y;
  private final RandomBuffer z;
  private final List<String> results = new ArrayList<>();
  private final int tableBytes;
  private int elementBits;
  private final String text;

  RandomVectorLoop(Dice dice) {
    this.dice = dice;
    words = new RandomWords(dice, body);
    head = dice.among(Head.class);
    quantified = head != Head.COUNTED && dice.toss();
    down = dice.oneIn(4);
    step = head == Head.COUNTED && dice.oneIn(3) ? dice.between(2, 5) : 1;
    first = head == Head.CELLS || dice.toss() ? 0 : dice.between(1, 9);
    iterations =
        dice.oneIn(3)
            ? OptionalInt.of(dice.between(head == Head.CELLS ? 1 : 0, MOST_ITERATIONS))
            : OptionalInt.empty();
    counterType = dice.oneOf("u64", "u64", "ui64", "si64", "u32", "u16", step == 1 ? "u8" : "si32");
    boolean arrays = dice.toss();
    sharing =
        dice.oneOf(Sharing.APART, Sharing.IN_PLACE, arrays ? Sharing.APART : Sharing.OVERLAPPING);
    x = buffer("x", arrays);
    y = buffer("y", arrays);
    z =
        sharing == Sharing.IN_PLACE
            ? x
            : sharing == Sharing.OVERLAPPING && dice.toss()
                ? new RandomBuffer("z", false, x.stride)
                : buffer("z", arrays);
    tableBytes = 8 * dice.between(1, 8);
    text = function(loop());
  }

  private RandomBuffer buffer(String name, boolean isArray) {
    int stride = dice.oneIn(4) ? dice.between(1, 20) : dice.oneOf(1, 2, 2, 3, 4, 4, 8, 16);
    return new RandomBuffer(name, isArray, dice.oneIn(8) ? -stride : stride);
  }

  private String loop() {
    String domain = domain();
    load(x, sharing == Sharing.IN_PLACE);
    if (head != Head.CELLS && dice.toss()) {
      load(y, false);
    }
    if (dice.oneIn(5)) {
      int bits = dice.among(RandomWords.WIDTHS);
      words.line("t64 = COUNTER;  %s = t64;".formatted(words.fresh(bits)));
    }
    for (int count = dice.below(5); count > 0; count--) {
      if (dice.oneIn(8)) {
        lookUp();
      } else {
        words.compute();
      }
    }
    boolean effects = !quantified || dice.oneIn(3);
    boolean stores = effects && !dice.oneIn(4);
    if (stores) {
      store();
      if (sharing != Sharing.APART && dice.oneIn(4)) {
        load(x, sharing == Sharing.IN_PLACE);
      }
    }
    for (int count = !effects ? 0 : stores ? dice.below(3) / 2 : dice.between(1, 2);
        count > 0;
        count--) {
      reduce("sum" + count);
    }
    if (!quantified) {
      if (dice.oneIn(6)) {
        results.add("reg u64 last = 0;");
        words.line("last = %s;".formatted(words.any(64)));
      }
      String after = head == Head.COUNTED && dice.toss() ? "  t64 = COUNTER;  answer = t64;\n" : "";
      return "  VECTOR for %s {\n%s  }\n%s".formatted(domain, body, after);
    }
    String condition = words.comparison();
    if (dice.toss()) {
      words.line("t8 = %s;  w8 = k;".formatted(words.any(8)));
      condition =
          dice.oneOf(
              "t8 == w8", "t8 != w8", "t8 == w8 && " + condition, "t8 != w8 || " + condition);
    }
    String quantifier = dice.oneOf("any", "any", "all", "none", "3");
    boolean setsTarget = dice.oneIn(4);
    if (setsTarget) {
      words.line("place = %s;  place &= 7;".formatted(words.any(64)));
    }
    String search = "for %s %s: {\n%s  } (%s)".formatted(quantifier, domain, body, condition);
    if (setsTarget) {
      return "  places[:u64 0] = -1;\n  VECTOR %splaces[place] = %s;  answer = places[:u64 0];\n"
          .formatted(dice.toss() ? "#[constant_time] " : "", search);
    }
    if (dice.oneIn(3)) {
      return "  VECTOR #[constant_time] r = %s;  answer = r;\n".formatted(search);
    }
    boolean endsEarlyIfTrue = quantifier.equals("any") || quantifier.equals("3");
    return "  VECTOR if %s(%s) { t64 = COUNTER;  answer = t64; }\n"
        .formatted(endsEarlyIfTrue ? "" : "!", search);
  }

  /** The counter takes {@code first}, and then values a step apart. {@code n} is the other end. */
  private String domain() {
    String end = iterations.isPresent() ? String.valueOf(end(iterations.getAsInt())) : "end";
    String reversed = down ? "reversed " : "";
    return switch (head) {
      case COUNTED ->
          down
              ? "i = %s downto %d, %d".formatted(end, first, step)
              : "i = %d to %s, %d".formatted(first, end, step);
      case RANGE ->
          dice.toss() || first == 0
              ? "i in %s(%d..<%s)".formatted(reversed, first, end)
              : "i in %s(%d..%s - 1)".formatted(reversed, first, end);
      case CELLS -> {
        elementBits = dice.among(RandomWords.WIDTHS);
        String element = words.fresh(elementBits);
        words.line("%s = element;".formatted(element));
        yield (y.isArray ? "i, element in %sy[:u%d 0 : %s]" : "i, element in %s[:u%d y : %s]")
            .formatted(
                reversed,
                elementBits,
                iterations.isPresent() || !counterType.endsWith("64") ? end : "n");
      }
    };
  }

  private int end(int count) {
    return first + count * step;
  }

  private int lowest() {
    return head == Head.COUNTED && down ? first + step : first;
  }

  /**
   * In place, an iteration reads only what it or a later iteration writes, or else what was written
   * long ago.
   */
  private void load(RandomBuffer buffer, boolean inPlace) {
    int record = Math.abs(buffer.stride) * step;
    int ahead = (down ? -1 : 1) * buffer.stride * step;
    int shift = !inPlace ? 0 : dice.oneIn(5) ? ahead * dice.oneOf(1, 3, -2, -5, -16, -40) : 0;
    if (dice.oneIn(4)) {
      int bytes = Math.min(record, 12);
      words.line("%s = %s;".formatted(pattern(8 * bytes, true), buffer.bytes(shift, bytes)));
      return;
    }
    int bits = fitting(record);
    for (int offset = 0, count = 0;
        offset + bits / 8 <= record + (inPlace ? 0 : dice.below(4)) && count < 4;
        offset += bits / 8, count++) {
      if (offset == 0 || !dice.oneIn(6)) {
        words.line("t%d = %s;".formatted(bits, buffer.word(shift + offset, bits)));
        words.line("t%d += %s;".formatted(bits, offset == 0 ? "0" : words.any(bits)));
        words.line("%s = t%d;".formatted(words.fresh(bits), bits));
      }
    }
  }

  private int fitting(int bytes) {
    return Math.min(dice.oneOf(8, 16, 32, 64, 64), 8 * Integer.highestOneBit(bytes));
  }

  private String pattern(int bits, boolean matches) {
    List<String> segments = new ArrayList<>();
    for (int left = bits, width; left > 0; left -= width) {
      width = Math.min(left, Math.max(bits / 5, dice.between(1, dice.toss() ? 16 : 64)));
      int holder = Math.max(dice.among(RandomWords.WIDTHS), Integer.highestOneBit(2 * width - 1));
      String item =
          matches
              ? (dice.oneIn(8) ? "_" : (dice.oneIn(4) ? "signed " : "") + words.fresh(holder))
              : "(%s)".formatted(words.any(holder));
      segments.add(
          (!matches && width % 8 == 0 && (bits - left) % 8 == 0 && dice.oneIn(4) ? "little " : "")
              + item
              + ":"
              + width);
    }
    String all = String.join(", ", segments);
    return "#bits_%s(%s)".formatted(all.contains("little") || dice.toss() ? "msb" : "lsb", all);
  }

  /** The same few operations on each field of a record, with other constants. */
  private void storeAlike(int record) {
    int from = Math.abs(x.stride) * step;
    int bits = fitting(Math.min(record, from));
    int size = bits / 8;
    int iteration = dice.oneOf(0, 0, 1);
    String first = dice.oneOf("t# += w#;", "t# ^= w#;", "t# &= w#;", "t# >>= 3;", "t# -= w#;", "");
    String second =
        bits == 8
            ? ""
            : dice.oneOf("", "t# *= w#;", "t# = w# if t# <s w#;", "s# = k;  t# = s# if t# > w#;");
    for (int field = 0; field < Math.min(record / size, 8); field++) {
      words.line(
          "t%d = %s;"
              .formatted(bits, x.word((field + iteration) * size % (from / size * size), bits)));
      words.line(
          "w# = %s;  %s  %s"
              .formatted(words.constant(bits), first, second)
              .replace("#", String.valueOf(bits)));
      words.line("%s = t%d;".formatted(z.word(field * size, bits), bits));
    }
  }

  private void store() {
    int record = Math.abs(z.stride) * step;
    if (dice.oneIn(5)) {
      storeAlike(record);
      return;
    }
    if (dice.oneIn(4)) {
      int bytes = Math.min(record, 12);
      words.line("%s = %s;".formatted(z.bytes(0, bytes), pattern(8 * bytes, false)));
      return;
    }
    int bits = fitting(record);
    int over = sharing != Sharing.IN_PLACE && dice.oneIn(8) ? bits / 8 : 0;
    for (int offset = 0, count = 0;
        offset + bits / 8 <= record + over && count < 8;
        offset += bits / 8, count++) {
      if (offset == 0 || !dice.oneIn(10)) {
        words.line("t%d = %s;  t%d += %d;".formatted(bits, words.any(bits), bits, count));
        words.line("%s = t%d;".formatted(z.word(offset, bits), bits));
      }
    }
  }

  private void lookUp() {
    int bits = dice.toss() ? 8 : dice.among(RandomWords.WIDTHS);
    int cells = 8 * tableBytes / bits;
    words.line(
        "t64 = %s;  t64 &= %d;  w64 = %d;  t64 = w64 if t64 > w64;"
            .formatted(words.any(64), 2 * Integer.highestOneBit(cells) - 1, cells - 1));
    words.line("%s = table[:u%d t64];".formatted(words.fresh(bits), bits));
  }

  private void reduce(String name) {
    int bits = dice.among(RandomWords.WIDTHS);
    results.add("reg u%d %s = %s;".formatted(bits, name, words.constant(bits)));
    String operand = "z" + bits;
    words.line("%s = %s;".formatted(operand, words.any(bits)));
    switch (bits == 8 ? 0 : dice.below(6)) {
      case 0, 1 ->
          words.line(
              "%s %s= %s;".formatted(name, dice.oneOf("+", "+", "-", "^", "&", "|"), operand));
      case 2 ->
          words.line(
              "%1$s = %2$s if %2$s %3$s %1$s;"
                  .formatted(name, operand, dice.oneOf("<", ">", "<s", ">s")));
      case 3 ->
          words.line(
              "s%1$d = %2$s;  s%1$d *= %3$s;  %4$s += s%1$d;"
                  .formatted(bits, words.any(bits), operand, name));
      case 4 ->
          words.line(
              "s%2$d = %1$s;  s%2$d += %3$s;  %1$s = s%2$d if %4$s;"
                  .formatted(name, bits, dice.toss() ? "1" : operand, words.comparison()));
      default ->
          words.line(
              "%2$s = k;  %1$s = %2$s if %3$s;".formatted(name, operand, words.comparison()));
    }
  }

  private List<RandomBuffer> buffers() {
    return sharing == Sharing.IN_PLACE ? List.of(x, y) : List.of(z, x, y);
  }

  private int size(RandomBuffer buffer, int count) {
    int laidOut = buffer.isArray ? iterations.orElse(MOST_ITERATIONS) : count;
    return Math.max(
        1,
        buffer.equals(y) && head == Head.CELLS
            ? laidOut * elementBits / 8
            : buffer.size(Math.max(0, laidOut - 1) * step));
  }

  private String function(String loop) {
    StringBuilder out = new StringBuilder();
    int runLength = dice.oneOf(1, 10, 30);
    String table =
        IntStream.iterate(
                dice.below(256),
                before -> (dice.oneIn(runLength) ? dice.below(256) : before + 1) % 256)
            .limit(tableBytes)
            .mapToObj(String::valueOf)
            .collect(joining(", "));
    out.append("u8[%d] NAME_table = {%s};\n".formatted(tableBytes, table));
    String parameters =
        buffers().stream()
            .map(
                each ->
                    each.isArray
                        ? "reg ptr u8[%d] %s".formatted(size(each, 0), each.name)
                        : "reg u64 " + each.name)
            .collect(joining(", "));
    out.append(
        "export fn NAME(%s, reg u64 n k) -> %sreg u64 {\n"
            .formatted(parameters, z.isArray ? "reg ptr u8[%d], ".formatted(size(z, 0)) : ""));
    out.append(RandomWords.DECLARATIONS);
    out.append(
        "  reg %s i end;\n  reg u%d element;\n  stack u64 answer = -1;\n  reg u64 r;\n"
            .formatted(counterType, Math.max(8, elementBits)));
    out.append("  stack u8[8] places;\n  reg u64 place = 0;\n");
    // The compiler does not look through a slice, and must then load the table.
    out.append(
        "  reg ptr u8[%d] table = NAME_table%s;\n"
            .formatted(tableBytes, dice.toss() ? "" : "[0:" + tableBytes + "]"));
    results.forEach(each -> out.append("  ").append(each).append('\n'));
    out.append(
        "  t64 = n * %d;  t64 += %d;  end = %s;\n"
            .formatted(
                step,
                first,
                counterType.matches("u[0-9]+")
                    ? "t64"
                    : "(%s%s)(uint)t64"
                        .formatted(counterType.substring(2), counterType.substring(0, 2))));
    if (sharing == Sharing.OVERLAPPING) {
      // Here z is how far it lies from x, and the lower of the two starts the buffer.
      out.append("  t64 = 0;  w64 = x;  x -= z;  x = w64 if z >=s t64;  z += x;\n");
    }
    String code = loop;
    int highest = lowest() + (iterations.orElse(MOST_ITERATIONS) - 1) * step;
    for (RandomBuffer each : buffers()) {
      code = code.replace("START_" + each.name, "(" + each.start(lowest(), highest) + ")");
      if (!each.isArray && each.isUsed()) {
        out.append("  %s += %d;\n".formatted(each.name, each.start(lowest(), lowest() - step)));
        out.append(
            each.stride < 0
                ? "  t64 = n * %d;  %s += t64;\n".formatted(-each.stride * step, each.name)
                : "");
      }
    }
    String number = counterType.startsWith("s") ? "(sint)i" : "(uint)i";
    out.append(
        code.replace("INDEX", number)
            .replace(
                "COUNTER",
                counterType.equals("u64")
                    ? "i"
                    : counterType.equals("si32") ? "(64s)(32u)i" : "(64u)i"));
    out.append("  r = answer;\n");
    results.forEach(
        each ->
            out.append(
                "  r *= 31;  t64 = (64u)%s;  r += t64;\n".formatted(each.split(" ", -1)[2])));
    return out.append("  return %sr;\n}\n".formatted(z.isArray ? z.name + ", " : "")).toString();
  }

  @Override
  public String text() {
    return text;
  }

  /** Few values of bytes make searches end anywhere. */
  @Override
  public List<Argument> arguments() {
    int count =
        iterations.orElse(
            dice.oneIn(4) ? dice.oneOf(0, 1, 16, 32, 64) : dice.between(0, MOST_ITERATIONS));
    int apart = dice.oneIn(3) ? 0 : dice.between(-MOST_APART, MOST_APART) * dice.oneOf(1, 1, 10);
    int rarity = dice.oneOf(1, 1, 30, 200);
    int usual = dice.oneOf(0, 255, dice.below(256));
    List<Argument> arguments = new ArrayList<>();
    for (RandomBuffer each : buffers()) {
      int size = size(each, count);
      if (sharing == Sharing.OVERLAPPING && each.equals(x)) {
        size = Math.max(size + Math.max(0, -apart), size(z, count) + Math.max(0, apart));
      }
      byte[] bytes = new byte[size];
      IntStream.range(0, size)
          .forEach(at -> bytes[at] = (byte) (dice.oneIn(rarity) ? dice.below(256) : usual));
      arguments.add(
          sharing == Sharing.OVERLAPPING && each.equals(z)
              ? Argument.of(apart)
              : Argument.of(bytes));
    }
    arguments.add(Argument.of(count));
    arguments.add(Argument.of(dice.toss() ? BigInteger.valueOf(usual) : dice.value(Type.Word.U64)));
    return arguments;
  }
}
