package org.loops.dsl.validator.report;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.validator.assembly.CompiledCode;

/**
 * The text under proof, beside loopc's own. Only loopc's lines know their statements, so those of a
 * given file are paired with them.
 */
public final class PairedTexts {
  /** After an edit, the pairing looks so many lines ahead for two that are the same again. */
  private static final int WINDOW = 16;

  private final CompiledCode code;
  private final AssemblyListing listing;
  private final Supplier<AssemblyListing> own;
  private final Supplier<Map<Integer, Integer>> partners = Suppliers.memoize(this::pair);
  private final Supplier<List<BigInteger>> immediates = Suppliers.memoize(this::findImmediates);
  private final boolean isGiven;
  private final boolean isEdited;
  private final IntFunction<Optional<Site>> sites;

  /**
   * Reads the text of the code, and throws a {@code Refusal} if that cannot be done.
   *
   * @param sites by the number of each line of loopc's own text
   */
  public PairedTexts(
      CompiledCode compiled, Optional<SourceFile> given, IntFunction<Optional<Site>> sites) {
    SourceFile text = given.orElse(compiled.text());
    this.listing = compiled.reader().read(text);
    this.code = compiled.with(text, same -> listing);
    this.isGiven = given.isPresent();
    this.isEdited = !text.text().equals(compiled.text().text());
    this.own =
        Suppliers.memoize(() -> isEdited ? compiled.reader().read(compiled.text()) : listing);
    this.sites = sites;
  }

  /** What is to be proved. Its text is read already. */
  public CompiledCode code() {
    return code;
  }

  AssemblyListing listing() {
    return listing;
  }

  AssemblyListing own() {
    return own.get();
  }

  boolean isGiven() {
    return isGiven;
  }

  boolean isEdited() {
    return isEdited;
  }

  List<BigInteger> immediates() {
    return immediates.get();
  }

  private List<BigInteger> findImmediates() {
    return listing.code().stream()
        .flatMap(line -> line.inputs().stream())
        .filter(Operand.Immediate.class::isInstance)
        .map(each -> BigInteger.valueOf(((Operand.Immediate) each).value()))
        .distinct()
        .toList();
  }

  Span span(int line) {
    return listing.code().get(line).span();
  }

  Optional<Site> statement(Span instruction) {
    return IntStream.range(0, listing.code().size())
        .filter(line -> span(line).equals(instruction))
        .boxed()
        .findFirst()
        .flatMap(line -> partner(line).or(() -> partner(line + 1)).or(() -> partner(line - 1)))
        .flatMap(line -> sites.apply(own().code().get(line).span().line()));
  }

  /** What loopc has in the place of a line, if that is something else. */
  Optional<String> original(int line) {
    return partner(line)
        .map(other -> words(own(), other))
        .filter(text -> !text.equals(words(listing, line)));
  }

  /** The nearest instruction of loopc's, shortly before a line, that this text lacks. */
  Optional<String> missingBefore(int line) {
    int end = partner(line).orElse(0);
    return IntStream.iterate(
            end - 1, other -> other >= Math.max(0, end - WINDOW), other -> other - 1)
        .filter(other -> !partners.get().containsValue(other))
        .mapToObj(other -> words(own(), other))
        .findFirst();
  }

  /** The line of loopc's own text in the same place. One that was inserted has none. */
  Optional<Integer> partner(int line) {
    return Optional.ofNullable(partners.get().get(line));
  }

  /** Walks down both texts, and starts afresh at each label that they share. */
  private Map<Integer, Integer> pair() {
    Map<Integer, Integer> anchors = new HashMap<>();
    Maps.filterKeys(listing.labels(), own().labels()::containsKey)
        .forEach((label, line) -> anchors.put(line, own().labels().get(label)));
    Map<Integer, Integer> pairs = new HashMap<>();
    int theirs = 0;
    for (int mine = 0; mine < listing.code().size(); mine++) {
      theirs = anchors.getOrDefault(mine, theirs);
      int surplus = surplus(mine, theirs);
      if (surplus <= 0 && theirs - surplus < own().code().size()) {
        pairs.put(mine, theirs - surplus);
        theirs += 1 - surplus;
      }
    }
    return pairs;
  }

  /** How many more lines this text has than loopc's, up to the nearest two that are the same. */
  private int surplus(int mine, int theirs) {
    for (int sum = 0; sum <= WINDOW; sum++) {
      for (int skipped = 0; skipped <= sum; skipped++) {
        if (words(listing, mine + skipped).equals(words(own(), theirs + sum - skipped))) {
          return skipped == 0 ? -sum : Math.max(0, 2 * skipped - sum);
        }
      }
    }
    return 0;
  }

  private static String words(AssemblyListing text, int line) {
    return line < text.code().size()
        ? CharMatcher.whitespace().collapseFrom(text.code().get(line).span().text(), ' ')
        : "";
  }
}
