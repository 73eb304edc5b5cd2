package org.loops.dsl.checks.secrets.levels;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;

/**
 * The steps by which a secret has come to a value. Trails share their parts, since each call puts
 * its callee's trail after that of the argument.
 */
public sealed interface Trail {
  static Trail empty() {
    return Empty.TRAIL;
  }

  int length();

  /** What happens to a secret at one place. Each sentence takes one name. */
  enum Event {
    DECLARED("`%s` is declared secret"),
    DECLARED_TRANSIENT("`%s` is declared transient"),
    EXPORTED("the caller may be misspeculating when it passes `%s`"),
    ENTERED("it comes in as `%s`"),
    DECLARED_RESULT("this result of `%s` is declared secret"),
    DECLARED_TRANSIENT_RESULT("this result of `%s` is declared transient"),
    LOADED("what raw memory holds is secret"),
    RANDOM("random bytes are secret"),
    UNSET("`%s` starts with whatever was left in its place"),
    UNFILLED("`ArrayInit` writes nothing, so `%s` may go back with its old bytes"),
    OVERREAD("under misspeculation this may read outside `%s`"),
    STRAY("under misspeculation this reads `%s` through a pointer that may have left its array"),
    UNWRITTEN("under misspeculation `%s` may still hold what was left in its place"),
    OVERWRITTEN("under misspeculation this may store it anywhere in memory"),
    DECLASSIFIED("declassifying it does not hold under misspeculation"),
    ASSIGNED("it flows into `%s`"),
    PASSED("it is passed to `%s`"),
    RETURNED("`%s` returns it");

    private final String sentence;

    Event(String sentence) {
      this.sentence = sentence;
    }

    public Note at(Span span, String name) {
      return new Note(this, span, name);
    }

    public Note at(Place.Named place) {
      return at(place.span(), place.variable().name());
    }

    public Note at(Span span) {
      return at(span, "");
    }
  }

  /** No step at all. */
  enum Empty implements Trail {
    TRAIL;

    @Override
    public int length() {
      return 0;
    }
  }

  /** One step. */
  record Note(Event event, Span span, String name) implements Trail {
    @Override
    public int length() {
      return 1;
    }

    public String text() {
      return event.sentence.formatted(name);
    }
  }

  /** One trail after another, neither of them empty. */
  record Joined(Trail first, Trail second, int length) implements Trail {}

  default Trail then(Trail next) {
    if (length() == 0 || next.length() == 0) {
      return length() == 0 ? next : this;
    }
    return next instanceof Note note && isAlreadyIn(note)
        ? this
        : new Joined(this, next, IntMath.saturatedAdd(length(), next.length()));
  }

  /** That {@code x += 1} leaves a secret in {@code x} is not worth a note. */
  private boolean isAlreadyIn(Note next) {
    if (this instanceof Joined joined) {
      return joined.second().isAlreadyIn(next);
    }
    return this instanceof Note last
        && next.event() == Event.ASSIGNED
        && Set.of(Event.ASSIGNED, Event.ENTERED, Event.DECLARED).contains(last.event())
        && last.name().equals(next.name());
  }

  /** At most that many notes from the start. */
  default List<Note> head(int count) {
    List<Note> notes = new ArrayList<>();
    collect(count, /* backwards= */ false, notes);
    return notes;
  }

  /** At most that many notes from the end, in their order. */
  default List<Note> tail(int count) {
    List<Note> notes = new ArrayList<>();
    collect(count, /* backwards= */ true, notes);
    return Lists.reverse(notes);
  }

  private void collect(int count, boolean backwards, List<Note> notes) {
    if (notes.size() == count) {
      return;
    }
    if (this instanceof Joined joined) {
      (backwards ? joined.second() : joined.first()).collect(count, backwards, notes);
      (backwards ? joined.first() : joined.second()).collect(count, backwards, notes);
    } else if (this instanceof Note note) {
      notes.add(note);
    }
  }
}
