package org.loops.dsl.frontend.patterns;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Hardening;
import org.loops.dsl.syntax.Limits;

/**
 * Resolves the widths of patterns that depend on an {@code inline int}, so that no later pass meets
 * one. While the program is read, such a pattern has a stand-in with the right items. A trial
 * expansion then shows which values its widths take, and it becomes a compile-time choice between
 * one pattern for each. Functions stay as they are, so plain Jasmin still has one copy of each.
 *
 * <pre>
 * #bits_msb(x:w, _:32 - w) = y;        // in a function that is called with w = 8 and w = 12
 * if w == 8 { #bits_msb(x:8, _:24) = y; } else if w == 12 { #bits_msb(x:12, _:20) = y; }
 * </pre>
 */
public final class InlineWidths {
  /** Gives every size as 0, for the stand-ins. */
  static final PatternTemplate.Sizes UNKNOWN = size -> BigInteger.ZERO;

  /** Builds the statement of a pattern, without branches. */
  interface Maker<S extends Statement> {
    S make(PatternTemplate.Sizes sizes, Site site);
  }

  /** The values that one copy of a pattern has for its unknown sizes. */
  private record Instance(List<Expr> unknown, List<BigInteger> values)
      implements PatternTemplate.Sizes {
    @Override
    public BigInteger of(Expr size) {
      return size instanceof Expr.Constant known
          ? known.value()
          : values.get(unknown.indexOf(Shapes.of(size)));
    }
  }

  /**
   * A pattern that waits for its widths.
   *
   * @param unknown its sizes that are not constants, each once
   * @param seen the values of those sizes, one group for each time that the trial reached the
   *     pattern
   */
  private record Pending(
      List<Expr> unknown, Consumer<PatternTemplate.Sizes> check, Maker<?> maker, List<Expr> seen) {}

  /** Each stand-in has a site of its own, which rewriting and lowering keep. */
  private final IdentityHashMap<Site, Pending> pending = new IdentityHashMap<>();

  /** The pattern itself if all its sizes are constants, and else its stand-in. */
  <S extends Statement> S instantiate(
      List<Expr> sizes, Consumer<PatternTemplate.Sizes> check, Maker<S> maker, Site site) {
    Map<Expr, Expr> unknown = new LinkedHashMap<>();
    sizes.stream()
        .filter(size -> !(size instanceof Expr.Constant))
        .forEach(size -> unknown.putIfAbsent(Shapes.of(size), size));
    if (unknown.isEmpty()) {
      Instance only = new Instance(List.of(), List.of());
      check.accept(only);
      return maker.make(only, site);
    }
    Site own = site.withAnnotations(site.annotations());
    pending.put(own, new Pending(List.copyOf(unknown.values()), check, maker, new ArrayList<>()));
    return maker.make(UNKNOWN, own);
  }

  public Program resolve(Program program, TrialExpansion trial) {
    if (pending.isEmpty()) {
      return program;
    }
    trial.expand(
        replacing(program, InlineWidths::probe),
        (site, value) ->
            Optional.ofNullable(pending.get(site)).ifPresent(each -> each.seen().add(value)));
    return replacing(program, InlineWidths::resolved);
  }

  private Program replacing(
      Program program, BiFunction<Statement, Pending, List<Statement>> replacement) {
    Rewriter rewriter =
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            Statement mapped = statement.map(this);
            Pending pattern = pending.get(statement.site());
            out.addAll(pattern == null ? List.of(mapped) : replacement.apply(mapped, pattern));
          }
        };
    return program.mapFunctions(function -> function.map(rewriter));
  }

  /** For the trial: a static check that reports each width, and a branch for the match's sides. */
  private static List<Statement> probe(Statement standIn, Pending pattern) {
    Site site = standIn.site();
    List<Statement> probe = new ArrayList<>();
    for (Expr size : pattern.unknown()) {
      probe.add(new Statement.StaticCheck(new Expr.Truth(true), size, notConstant(site), site));
    }
    if (!standIn.blocks().isEmpty()) {
      Expr matches = site.variable("matches", Type.BOOL, Storage.REG);
      List<List<Statement>> sides = standIn.blocks();
      probe.add(new Statement.If(matches, sides.get(0), sides.get(1), Site.at(site.span())));
    }
    return probe;
  }

  private static List<Statement> resolved(Statement standIn, Pending pattern) {
    Site site = Site.at(standIn.site().span());
    List<Instance> instances = instances(pattern);
    if (instances.size() > Limits.PATTERN_COPIES) {
      Refusal tooMany =
          Limits.exceeded(site.span(), "this pattern", Limits.PATTERN_COPIES, "sets of widths");
      return List.of(failure(tooMany.diagnostic(), site));
    }
    if (!(standIn instanceof BitMatch match && match.branches().isPresent())) {
      return choice(pattern, instances, standIn.site(), UnaryOperator.identity());
    }
    BitMatch.Branches sides = match.branches().get();
    if (instances.size() == 1) {
      return choice(pattern, instances, match.site(), each -> ((BitMatch) each).with(sides));
    }
    // The two sides stand once, after all the copies.
    Statement.Label failed = new Statement.Label();
    Statement.Label end = new Statement.Label();
    BitMatch.Branches leaving =
        new BitMatch.Branches(List.of(), List.of(new Statement.Exit(failed, site)));
    List<Statement> matched =
        new ArrayList<>(
            choice(pattern, instances, match.site(), each -> ((BitMatch) each).with(leaving)));
    matched.addAll(sides.then());
    matched.add(new Statement.Exit(end, site));
    List<Statement> whole =
        new ArrayList<>(List.of(new Statement.Labelled(failed, List.copyOf(matched), site)));
    whole.addAll(sides.otherwise());
    return List.of(new Statement.Labelled(end, List.copyOf(whole), site));
  }

  private static List<Instance> instances(Pending pattern) {
    List<Expr> shapes = pattern.unknown().stream().map(Shapes::of).toList();
    return Lists.partition(pattern.seen(), shapes.size()).stream()
        .filter(values -> values.size() == shapes.size())
        .filter(values -> values.stream().allMatch(Expr.Constant.class::isInstance))
        .map(values -> values.stream().map(value -> ((Expr.Constant) value).value()).toList())
        .distinct()
        .sorted(Comparators.lexicographical(Comparator.<BigInteger>naturalOrder()))
        .map(values -> new Instance(shapes, values))
        .toList();
  }

  /**
   * A copy whose widths break a rule is an error where it is reached, with the calls that led
   * there.
   */
  private static List<Statement> choice(
      Pending pattern,
      List<Instance> instances,
      Site annotated,
      UnaryOperator<Statement> complete) {
    Site site = Site.at(annotated.span());
    // Where a width is not known, the last `else` must be reached, to say so.
    boolean isAlwaysKnown = pattern.seen().stream().allMatch(Expr.Constant.class::isInstance);
    List<Statement> choice = List.of(failure(notConstant(site), site));
    for (Instance instance : Lists.reverse(instances)) {
      Statement copy;
      try {
        pattern.check().accept(instance);
        copy = complete.apply(pattern.maker().make(instance, annotated));
      } catch (Refusal wrong) {
        copy = failure(wrong.diagnostic(), site);
      }
      Expr applies =
          pattern.unknown().stream()
              .map(size -> Values.apply(BinaryOp.EQUAL, size, Values.integer(instance.of(size))))
              .reduce((left, right) -> Values.apply(BinaryOp.AND, left, right))
              .orElseThrow();
      Statement.If next = new Statement.If(applies, List.of(copy), choice, site);
      choice = List.of(isAlwaysKnown ? Hardening.inline(next) : next);
    }
    return choice;
  }

  private static Statement failure(Diagnostic error, Site site) {
    return new Statement.StaticCheck(new Expr.Truth(false), new Expr.Truth(false), error, site);
  }

  private static Diagnostic notConstant(Site site) {
    return site.diagnostic(
        Code.NOT_CONSTANT, "the widths of this pattern must be known at compile time");
  }
}
