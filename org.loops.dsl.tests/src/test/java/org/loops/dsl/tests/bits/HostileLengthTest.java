package org.loops.dsl.tests.bits;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Outcome;

/**
 * Patterns with runs, on messages whose length fields lie. Each message ends at an unmapped page,
 * and then starts at one, so a read outside it kills the call. A parser in Java gives the results.
 */
class HostileLengthTest {
  private static final int PATTERNS = 60 * Integer.getInteger("batches", 1);
  private static final int MESSAGES = 40;
  private static final long UNSET = 77;

  /**
   * A length of so many bytes, which counts units of so many bytes; its run; and so many plain
   * bytes.
   */
  private record Group(int sizeBytes, boolean signed, int unit, int gap) {}

  private record Parser(List<Group> groups, boolean open, int lengthBits) {
    /** It returns a hash of all its items, each address as an offset. */
    String source(String name) {
      List<String> segments = new ArrayList<>();
      StringBuilder declarations = new StringBuilder();
      StringBuilder hash = new StringBuilder();
      for (int at = 0; at < groups.size(); at++) {
        Group group = groups.get(at);
        declarations.append(
            "stack u64 n%1$d = %2$d, g%1$d = %2$d, q%1$d = p;\n".formatted(at, UNSET));
        segments.add(
            "%sn%d:%d".formatted(group.signed() ? "signed " : "", at, 8 * group.sizeBytes()));
        segments.add(
            "[q%1$d : %2$sn%1$d]".formatted(at, group.unit() == 1 ? "" : group.unit() + " * "));
        if (group.gap() > 0) {
          segments.add("g%d:%d".formatted(at, 8 * group.gap()));
        }
        hash.append(
            "h *= 3; h += n%1$d; h *= 3; h += q%1$d; h -= p; h *= 3; h += g%1$d;\n".formatted(at));
      }
      return """
          export fn %s(reg u64 p, reg u%d length) -> reg u64 {
            %sreg u64 h = 0, rest = p, left = %d;
            if #bits_msb(%s%s) = [p : length] { h = 1; }
            %sh *= 3; h += rest; h -= p; h *= 3; h += left;
            return h;
          }
          """
          .formatted(
              name,
              lengthBits,
              declarations,
              UNSET,
              String.join(", ", segments),
              open ? ", ...[rest : left]" : "",
              hash);
    }

    /** The items in the order of the hash, if the message matches. */
    Optional<List<Long>> items(byte[] message) {
      List<Long> items = new ArrayList<>();
      int at = 0;
      for (Group group : groups) {
        if (message.length - at < group.sizeBytes()) {
          return Optional.empty();
        }
        byte[] field = Arrays.copyOfRange(message, at, at + group.sizeBytes());
        long size = (group.signed() ? new BigInteger(field) : new BigInteger(1, field)).longValue();
        at += group.sizeBytes();
        long run = size * group.unit();
        if (run < 0 || run > message.length - at - group.gap()) {
          return Optional.empty();
        }
        int end = at + (int) run + group.gap();
        long gap =
            new BigInteger(1, Arrays.copyOfRange(message, end - group.gap(), end)).longValue();
        items.addAll(List.of(size, (long) at, group.gap() > 0 ? gap : UNSET));
        at = end;
      }
      items.addAll(open ? List.of((long) at, (long) message.length - at) : List.of(0L, UNSET));
      return open || at == message.length ? Optional.of(items) : Optional.empty();
    }

    long result(byte[] message) {
      List<Long> unchanged = new ArrayList<>();
      groups.forEach(group -> unchanged.addAll(List.of(UNSET, 0L, UNSET)));
      unchanged.addAll(List.of(0L, UNSET));
      Optional<List<Long>> items = items(message);
      return items.orElse(unchanged).stream()
          .reduce(items.isPresent() ? 1L : 0L, (hash, item) -> 3 * hash + item);
    }
  }

  @Test
  void noLengthLeadsOutOfTheMessage() {
    Dice dice = new Dice(0);
    List<Parser> parsers = Stream.generate(() -> parser(dice)).limit(PATTERNS).toList();
    Compiled compiled =
        Compiled.source(
            IntStream.range(0, PATTERNS)
                .mapToObj(at -> parsers.get(at).source("f" + at))
                .collect(Collectors.joining()));
    Interpreted interpreted = new Interpreted(compiled.result().source().program());
    List<Library> libraries =
        new ArrayList<>(List.of(compiled.link(), compiled.roundTrip("--strict").link()));
    if (JasminTools.arePresent()) {
      libraries.add(compiled.linkThroughJasminc());
    }
    int matched = 0;
    for (int at = 0; at < PATTERNS; at++) {
      Parser parser = parsers.get(at);
      for (int count = 0; count < MESSAGES; count++) {
        byte[] message = message(parser, dice);
        Argument[] arguments = {Argument.of(message), Argument.of(message.length)};
        List<Outcome> outcomes =
            new ArrayList<>(List.of(interpreted.call("f" + at, List.of(arguments))));
        for (Library library : libraries) {
          outcomes.add(library.call("f" + at, arguments));
        }
        assertWithMessage("%s on %s", parser.source("f"), arguments[0])
            .that(outcomes.stream().map(Outcome::word).distinct().toList())
            .containsExactly(parser.result(message));
        matched += parser.items(message).isPresent() ? 1 : 0;
      }
    }
    libraries.forEach(Library::close);
    assertThat(matched).isIn(Range.closed(PATTERNS * MESSAGES / 5, PATTERNS * MESSAGES * 4 / 5));
  }

  private static Parser parser(Dice dice) {
    List<Group> groups =
        Stream.generate(
                () ->
                    new Group(
                        dice.oneOf(1, 2, 3, 4, 8),
                        dice.oneIn(4),
                        dice.oneOf(1, 1, 1, 4),
                        dice.oneOf(0, 0, 1, 3, 8)))
            .limit(dice.between(1, 3))
            .toList();
    return new Parser(groups, dice.toss(), dice.oneOf(8, 32, 64, 64));
  }

  /**
   * A good message, in which a length may be off by a little, or so large that a sum would wrap.
   */
  private static byte[] message(Parser parser, Dice dice) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Group group : parser.groups()) {
      int size = dice.below(4);
      long claimed =
          dice.oneIn(4)
              ? dice.oneOf(
                  size + 1L,
                  size - 1L,
                  -1L - dice.below(24),
                  Long.MIN_VALUE + size,
                  (1L << 32) + size,
                  (1L << 62) + size)
              : size;
      out.write(Longs.toByteArray(claimed), Long.BYTES - group.sizeBytes(), group.sizeBytes());
      IntStream.range(0, size * group.unit() + group.gap())
          .forEach(at -> out.write(dice.below(256)));
    }
    int length = dice.oneIn(4) ? dice.below(out.size() + 4) : out.size();
    return Arrays.copyOf(out.toByteArray(), length);
  }
}
