package org.loops.dsl.checks.safety.domain;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.Type;

/** An array: which of its bytes have values, and what those are. */
public record AbstractArray(Initialised initialised, Contents contents) implements AbstractValue {
  /** Without any value. */
  public static AbstractArray blank(Type.Array type) {
    return new AbstractArray(
        Initialised.none(type.bytes()), Contents.blank(type.element().bytes(), type.length()));
  }

  /** With values that may be any. */
  public static AbstractArray arbitrary(Type.Array type) {
    return new AbstractArray(
        Initialised.all(type.bytes()), Contents.arbitrary(type.element().bytes(), type.length()));
  }

  public static AbstractArray of(Type.Array type, List<LinearForm> cells, Facts facts) {
    return new AbstractArray(
        Initialised.all(type.bytes()), Contents.of(type.element().bytes(), cells, facts));
  }

  /** How many parts an access may have to go through. */
  public int parts() {
    return initialised.exact().asRanges().size() + contents.cells().size();
  }

  public AbstractArray with(Initialised other) {
    return new AbstractArray(other, contents);
  }

  public AbstractArray write(LinearForm offset, int bytes, LinearForm word, Facts facts) {
    return new AbstractArray(
        initialised.plus(Initialised.Stretch.of(offset, bytes), facts),
        contents.write(offset, bytes, word, facts));
  }

  public AbstractArray slice(LinearForm offset, Type.Array type, Facts facts) {
    return new AbstractArray(
        initialised.slice(offset, type.bytes(), facts),
        contents.slice(offset, type.bytes(), type.element().bytes()));
  }

  public AbstractArray paste(LinearForm offset, AbstractArray part, Facts facts) {
    return new AbstractArray(
        initialised.paste(offset, part.initialised, facts),
        contents.paste(offset, part.initialised.size(), part.contents, facts));
  }

  @Override
  public void forEachUnknown(Consumer<Unknown> action) {
    initialised.forEachUnknown(action);
    contents.cells().forEach(cell -> cell.ifPresent(form -> form.forEachUnknown(action)));
  }
}
