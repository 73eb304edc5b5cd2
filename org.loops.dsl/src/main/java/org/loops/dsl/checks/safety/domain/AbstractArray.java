package org.loops.dsl.checks.safety.domain;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** An array: which of its bytes have values, what those are, and where it lies. */
public record AbstractArray(Initialised initialised, Contents contents, Placement placement)
    implements AbstractValue {
  /** What a variable holds before anything is written to it. */
  public static AbstractArray blank(Variable variable) {
    Type.Array type = (Type.Array) variable.type();
    return new AbstractArray(
        Initialised.none(type.bytes()),
        Contents.blank(type.element().bytes(), type.length()),
        variable.storage().isPointer() ? Placement.ANYWHERE : Placement.OWN);
  }

  /** An array whose bytes all have values, of which nothing is known. */
  public static AbstractArray arbitrary(Type.Array type) {
    return new AbstractArray(
        Initialised.all(type.bytes()),
        Contents.arbitrary(type.element().bytes(), type.length()),
        Placement.ANYWHERE);
  }

  /** An array with these cells. */
  public static AbstractArray of(Type.Array type, List<LinearForm> cells, Facts facts) {
    return new AbstractArray(
        Initialised.all(type.bytes()),
        Contents.of(type.element().bytes(), cells, facts),
        Placement.OWN);
  }

  /** The number of ranges and cells, which is what an access costs. */
  public int parts() {
    return initialised.exact().asRanges().size() + contents.cells().size();
  }

  public AbstractArray with(Initialised other) {
    return new AbstractArray(other, contents, placement);
  }

  AbstractArray with(Contents other) {
    return new AbstractArray(initialised, other, placement);
  }

  public AbstractArray with(Placement other) {
    return new AbstractArray(initialised, contents, other);
  }

  public AbstractArray write(LinearForm offset, int bytes, LinearForm word, Facts facts) {
    return new AbstractArray(
        initialised.plus(Initialised.Extent.of(offset, bytes), facts),
        contents.write(offset, bytes, word, facts),
        placement);
  }

  public AbstractArray slice(LinearForm offset, Type.Array type, Facts facts) {
    return new AbstractArray(
        initialised.slice(offset, type.bytes(), facts),
        contents.slice(offset, type.bytes(), type.element().bytes()),
        placement.plus(offset));
  }

  public AbstractArray paste(LinearForm offset, AbstractArray part, Facts facts) {
    return new AbstractArray(
        initialised.paste(offset, part.initialised, facts),
        contents.paste(offset, part.initialised.size(), part.contents, facts),
        placement);
  }

  @Override
  public void forEachUnknown(Consumer<Unknown> action) {
    initialised.forEachUnknown(action);
    contents.cells().forEach(cell -> cell.ifPresent(form -> form.forEachUnknown(action)));
  }
}
