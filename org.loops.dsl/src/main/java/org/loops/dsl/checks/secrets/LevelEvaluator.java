package org.loops.dsl.checks.secrets;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.LevelState;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.levels.Trail.Event;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;

/**
 * Reads expressions and writes places, for one statement in one state. On the way it requires each
 * address and each operand of a division to be public.
 */
record LevelEvaluator(FunctionScope scope, Statement statement, LevelState state) {
  /** The front end has folded an index such as {@code N - 1}, which jasmin-ct takes as unknown. */
  private static final Pattern COMPUTED = Pattern.compile("[-+*/%<>&|^?]|\\)\\s*[\\w(]");

  SecurityType typeOf(Expr value) {
    if (value instanceof Place place) {
      return read(place);
    }
    if (value instanceof Expr.Conditional choice && choice.type() instanceof Type.Array) {
      Level condition = levelOf(choice.condition());
      return typeOf(choice.then())
          .join(typeOf(choice.otherwise()))
          .map(level -> level.join(condition));
    }
    return SecurityType.of(scan(value, Optional.empty()));
  }

  Level levelOf(Expr value) {
    return typeOf(value).content();
  }

  Level levelOf(List<Expr> values) {
    Level all = Level.PUBLIC;
    for (Expr value : values) {
      all = all.join(levelOf(value));
    }
    return all;
  }

  /** Requires the value to be public, and gives its level. */
  Level reveal(Expr value, Leak.Kind kind) {
    return scan(value, Optional.of(kind));
  }

  void reveal(Expr part, Level level, Leak.Kind kind) {
    if (!level.isPublic()) {
      scope.inequalities.requirePublic(level, Leak.at(part, kind, statement.site()));
      scope.observations.reveal(statement.site().span(), kind.code, level);
    }
  }

  /**
   * Joins the levels of the places and quantified loops that the value is computed from. If the
   * value leaks, the error stands at each of those that is secret.
   */
  private Level scan(Expr value, Optional<Leak.Kind> leak) {
    if (value instanceof Place || value instanceof Quantified) {
      SecurityType type =
          value instanceof Place place ? read(place) : state.get(scope.hidden.answerOf(statement));
      leak.ifPresent(kind -> reveal(value, type.content(), kind));
      return type.content();
    }
    Optional<Leak.Kind> inner = leak.isPresent() ? leak : scope.timing.of(value);
    Level all = Level.PUBLIC;
    for (Expr operand : value.operands()) {
      all = all.join(scan(operand, inner));
    }
    return all;
  }

  private SecurityType read(Place place) {
    if (place instanceof Place.Named named) {
      SecurityType type =
          scope.found(
              named, place instanceof Place.Part part ? read(part) : state.get(named.variable()));
      scope.observations.read(named, type, statement.site().span());
      return type;
    }
    return place instanceof Place.Memory memory
        ? SecurityType.of(load(memory.address(), memory.span()))
        : SecurityType.PUBLIC;
  }

  private SecurityType read(Place.Part part) {
    SecurityType array = state.get(part.variable());
    Level index = reveal(part.index(), Leak.Kind.ADDRESS);
    if (part instanceof Place.Slice) {
      return array.withAddress(array.address().join(index));
    }
    return SecurityType.of(cellOf(part, array, staysInside(part)));
  }

  /** Reads one cell of an array that has this type. */
  Level cellOf(Place.Named place, SecurityType array, boolean isSurelyInside) {
    reveal(place, array.address(), Leak.Kind.ADDRESS);
    if (isSurelyInside
        || !scope.policy.speculative()
        || place.variable().storage() == Storage.REG) {
      return array.content();
    }
    return array.content().join(overread(place));
  }

  /** What the place may read besides its array. */
  Level overread(Place.Named place) {
    Event why = strays(place) ? Event.STRAY : Event.OVERREAD;
    return Level.secret(why.at(place)).speculative();
  }

  /** Whether it is, or is in, a run-time slice that misspeculation can move out of its array. */
  boolean strays(Expr place) {
    return scope.hazards.stray().contains(place);
  }

  /** Reads raw memory. */
  Level load(Expr address, Span where) {
    reveal(address, Leak.Kind.ADDRESS);
    Level content = Level.secret(Event.LOADED.at(where));
    scope.observations.loadRaw(where, statement.site().span());
    return content;
  }

  /** Whether no misspeculation can move the access out of its array. */
  boolean staysInside(Place.Named place) {
    if (strays(place)) {
      return false;
    }
    if (!(place instanceof Place.Element part) || part.variable().storage() == Storage.REG) {
      return true;
    }
    return part.index() instanceof Expr.Constant index
        && part.fitsAt(index.value())
        && (scope.policy.expanded() || !COMPUTED.matcher(part.span().text()).find());
  }

  void write(Place target, SecurityType value) {
    if (target instanceof Place.Memory memory) {
      reveal(memory.address(), Leak.Kind.ADDRESS);
      scope.observations.storeRaw(memory.span());
      storeOutOfBounds(value.content(), memory.span());
    } else if (target instanceof Place.Part part) {
      reveal(part.index(), Leak.Kind.ADDRESS);
      store(part, value.content(), part instanceof Place.Slice || staysInside(part));
    } else if (target instanceof Place.Var whole) {
      assign(
          whole, whole.variable().storage().isPointer() ? value : SecurityType.of(value.content()));
    }
  }

  /** Writes some cells of an array. The others keep their values, so its level only rises. */
  void store(Place.Named cells, Level value, boolean isSurelyInside) {
    SecurityType old = state.get(cells.variable());
    reveal(cells, old.address(), Leak.Kind.ADDRESS);
    Level given = scope.locals.given(cells, value, statement, scope);
    keep(cells, old.withContent(old.content().join(given.then(flowsInto(cells)))));
    if (!isSurelyInside) {
      storeOutOfBounds(value, cells.span());
    }
  }

  private void assign(Place.Var target, SecurityType value) {
    Trail step = flowsInto(target);
    Level given = scope.locals.given(target, value.content(), statement, scope);
    keep(target, value.withContent(given).map(level -> level.then(step)));
  }

  private void keep(Place.Named target, SecurityType type) {
    state.set(target.variable(), type);
    scope.observations.write(target, type);
  }

  private static Trail flowsInto(Place.Named target) {
    return Leak.isNamedInSource(target.variable()) ? Event.ASSIGNED.at(target) : Trail.empty();
  }

  void storeOutOfBounds(Level value, Span where) {
    if (scope.policy.speculative()) {
      corrupt(value.then(Event.OVERWRITTEN.at(where)));
    }
  }

  void corrupt(Level stored) {
    if (!stored.isPublic()) {
      state.corrupt(stored.speculative());
      scope.corruption = scope.corruption.join(stored.speculative());
    }
  }
}
