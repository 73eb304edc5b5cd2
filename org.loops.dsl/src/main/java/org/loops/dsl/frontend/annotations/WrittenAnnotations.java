package org.loops.dsl.frontend.annotations;

import static org.loops.dsl.ir.KnownAnnotation.Position.ASSIGNMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.BRANCH;
import static org.loops.dsl.ir.KnownAnnotation.Position.CALL;
import static org.loops.dsl.ir.KnownAnnotation.Position.FOR_LOOP;
import static org.loops.dsl.ir.KnownAnnotation.Position.INLINE_ASSIGNMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.OTHER_STATEMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.OTHER_VARIABLE;
import static org.loops.dsl.ir.KnownAnnotation.Position.QUANTIFIED;
import static org.loops.dsl.ir.KnownAnnotation.Position.REGISTER;
import static org.loops.dsl.ir.KnownAnnotation.Position.RUN_TIME_LOOP;
import static org.loops.dsl.ir.KnownAnnotation.Position.STACK_VARIABLE;
import static org.loops.dsl.ir.KnownAnnotation.Position.WHILE_LOOP;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.IgnoredAnnotation;
import org.loops.dsl.frontend.context.NearMiss;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.KnownAnnotation.Position;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;

/**
 * The annotations before one item, statement or variable, with their spans. Once that is typed,
 * they are checked against the registry, so that none is ignored without a word.
 */
public record WrittenAnnotations(List<Written> all) {
  /** One annotation, with the spans of all of it and of its name. */
  record Written(Annotations.Annotation annotation, Span span, Span name) {}

  /** A type hands its annotations on to variables of any storage. */
  public static final Set<Position> ANY_VARIABLE = Set.of(REGISTER, STACK_VARIABLE, OTHER_VARIABLE);

  private static final List<Position> ROLLED_FOR =
      List.of(FOR_LOOP, RUN_TIME_LOOP, Position.RUN_TIME_FOR);
  private static final int LETTERS_PER_TYPO = 4;
  private static final int MOST_TYPOS = 2;

  public static Position positionOf(Storage storage) {
    return switch (storage) {
      case REG, REG_PTR -> REGISTER;
      case STACK, STACK_PTR -> STACK_VARIABLE;
      case INLINE, GLOBAL -> OTHER_VARIABLE;
    };
  }

  /** One statement of the source may have become several, one inside the other, under one span. */
  public static Set<Position> positionsOf(Statement statement) {
    Set<Position> positions = ownPositions(statement);
    statement.blocks().stream()
        .flatMap(List::stream)
        .filter(part -> part.site().span().equals(statement.site().span()))
        .forEach(part -> positions.addAll(positionsOf(part)));
    return positions;
  }

  private static Set<Position> ownPositions(Statement statement) {
    Set<Position> positions = EnumSet.noneOf(Position.class);
    if (statement.isQuantified()) {
      positions.addAll(List.of(QUANTIFIED, Position.EXTENSION));
    }
    if (statement instanceof Statement.Extension || statement instanceof Statement.Labelled) {
      positions.add(Position.EXTENSION);
    }
    if (statement instanceof BitMatch) {
      positions.add(Position.MATCH);
    }
    if (statement instanceof Statement.While) {
      positions.addAll(List.of(WHILE_LOOP, RUN_TIME_LOOP));
    } else if (statement instanceof ForLoop loop) {
      positions.addAll(loop.isUnrolled() ? List.of(FOR_LOOP) : ROLLED_FOR);
    } else if (statement instanceof Statement.Call) {
      positions.add(CALL);
    } else if (positions.contains(Position.EXTENSION) || statement instanceof Statement.Exit) {
      positions.add(OTHER_STATEMENT);
    } else if (statement instanceof Statement.If) {
      positions.add(BRANCH);
    } else {
      // An assignment to an inline variable is gone before jasminc would refuse anything on it.
      boolean vanishes =
          statement instanceof Statement.Assign assign
              && assign.target().hasStorage(Storage.INLINE);
      positions.add(vanishes ? INLINE_ASSIGNMENT : ASSIGNMENT);
    }
    return positions;
  }

  public Annotations values() {
    return all.isEmpty()
        ? Annotations.NONE
        : new Annotations(all.stream().map(Written::annotation).toList());
  }

  public Optional<Span> find(KnownAnnotation kind) {
    return all.stream().filter(each -> each.annotation().is(kind)).map(Written::span).findFirst();
  }

  /** Gives the annotations, after reporting what is wrong with them in these positions. */
  public Annotations check(Set<Position> positions, Context context) {
    Map<KnownAnnotation, Span> seen = new EnumMap<>(KnownAnnotation.class);
    for (Written each : all) {
      String name = each.annotation().name();
      Optional<KnownAnnotation> known = KnownAnnotation.spelled(name);
      Optional<KnownAnnotation> meant = known.or(() -> nearest(name));
      Optional<Span> earlier = known.map(kind -> seen.putIfAbsent(kind, each.span()));
      Optional<Diagnostic> fault =
          known.isPresent()
              ? fault(each, known.get(), positions, earlier)
              : meant.map(kind -> misspelling(each, kind.toString()));
      fault.ifPresent(context::report);
      if (fault.isPresent() && !fault.get().isError()) {
        context.ignoredAnnotations.add(new IgnoredAnnotation(meant.get(), fault.get()));
      }
    }
    return values();
  }

  private static Optional<Diagnostic> fault(
      Written use, KnownAnnotation kind, Set<Position> positions, Optional<Span> earlier) {
    if (!kind.appliesTo(positions)) {
      return Optional.of(
          complaint(kind.isRefusedOn(positions), use, "`%s` does nothing here".formatted(kind))
              .cure("it belongs on " + kind.where()));
    }
    boolean isError = kind.isStrictOn(positions);
    if (!kind.takes(use.annotation().value())) {
      return Optional.of(complaint(isError, use, "`%s` %s".formatted(kind, kind.demand())));
    }
    String message = "`%s` is given twice".formatted(kind);
    return earlier
        .filter(first -> !kind.isRepeatable())
        .map(first -> complaint(isError, use, message).label(first, "first given here"));
  }

  private static Diagnostic complaint(boolean isError, Written use, String message) {
    return Diagnostic.of(
        isError ? Code.BAD_ANNOTATION : Code.ANNOTATION_IGNORED, use.span(), message);
  }

  /** An annotation that is far from all known ones is for some other tool. */
  private static Optional<KnownAnnotation> nearest(String name) {
    int typos = Math.min(MOST_TYPOS, name.length() / LETTERS_PER_TYPO);
    return NearMiss.closest(
            name, typos, Stream.of(KnownAnnotation.values()).map(KnownAnnotation::toString))
        .flatMap(KnownAnnotation::spelled);
  }

  private static Diagnostic misspelling(Written use, String meant) {
    String message =
        "no tool knows the annotation `%s`, so it does nothing".formatted(use.annotation().name());
    return NearMiss.proposing(Diagnostic.of(Code.MISSPELT_ANNOTATION, use.name(), message), meant);
  }
}
