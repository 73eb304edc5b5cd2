package org.loops.dsl.frontend.expressions;

import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.Discard;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Subscript;
import org.loops.dsl.syntax.ast.View;

/** Variables, the cells and slices of arrays, and memory, both to be read and to be written. */
public record PlaceReader(
    Context context, Names names, Globals globals, Types types, Subexpressions expressions) {
  public static final String SLICE_LENGTH = "the length of a slice";

  public Place.Var variable(Name name) {
    if (names.value(name) instanceof Place.Var variable) {
      return variable;
    }
    String message = "`%s` is a param, but a variable is needed here".formatted(name.getText());
    throw context.refusal(Code.NOT_ASSIGNABLE, name, message);
  }

  public Place.Var writableVariable(Name name) {
    return writable(variable(name));
  }

  /** A place that is written. A {@code _} is typed as a {@code bool} until its value is known. */
  public Place target(Expression target) {
    if (target instanceof Discard) {
      return new Place.Discard(Type.BOOL, context.span(target));
    }
    if (target instanceof Access access) {
      Place.Part part = writable(part(access));
      requireWritableThrough(part);
      return part;
    }
    return target instanceof MemoryAccess access ? memory(access) : writableVariable((Name) target);
  }

  public <P extends Place.Named> P writable(P place) {
    Variable variable = place.variable();
    if (globals.isTopLevel(variable)
        || (variable.storage() == Storage.GLOBAL && place instanceof Place.Part)) {
      String message = "`%s` is a global, which cannot be written".formatted(variable);
      throw new Refusal(Code.NOT_ASSIGNABLE, place.span(), message)
          .label(variable.declaration(), "declared here");
    }
    return place;
  }

  /** Refuses a write to the memory that a constant pointer names. */
  public static void requireWritableThrough(Place.Named place) {
    Variable pointer = place.variable();
    if (pointer.isConstant()) {
      String message = "`%s` is a constant pointer, so nothing can be written through it";
      throw new Refusal(Code.WRITE_THROUGH_CONST, place.span(), message.formatted(pointer))
          .label(pointer.declaration(), "declared here")
          .cure(
              "a pointer is constant if it is declared `const`, or is a parameter that its"
                  + " function does not return");
    }
  }

  Place.Part part(Access access) {
    Place.Element first = firstCell(access);
    Expression length = access.getSubscript().getLength();
    return length == null ? first : slice(first, types.array(first.cell(), length, SLICE_LENGTH));
  }

  public static Place.Slice slice(Place.Element first, Type.Array type) {
    return new Place.Slice(first.variable(), first.index(), type, first.scaled(), first.span());
  }

  /** The cell that an access names, or the first one of its slice. */
  public Place.Element firstCell(Access access) {
    Expr whole = names.value(access.getArray());
    if (!(whole instanceof Place.Var array && whole.type() instanceof Type.Array type)) {
      String message =
          "`%s` is `%s`, not an array".formatted(access.getArray().getText(), whole.type());
      Diagnostic error = context.error(Code.TYPE_MISMATCH, access.getArray(), message);
      throw new Refusal(
          whole.type().equals(context.pointer)
              ? error.cure("the memory at an address is written like `[p + 8 * i]`")
              : error);
    }
    Subscript subscript = access.getSubscript();
    refuseSlot(subscript);
    Type.Word cell = view(subscript).orElse(type.element());
    Expr index = expressions.as(Type.INT, subscript.getIndex());
    context.transcriber.usedAsIndex(index);
    Span span = context.span(access);
    return new Place.Element(
        array.variable(), index, cell, !access.isUnscaled(), isAligned(subscript), span);
  }

  Place.Memory memory(MemoryAccess access) {
    Subscript subscript = access.getSubscript();
    refuseSlot(subscript);
    if (subscript.getLength() != null) {
      String message =
          "memory has a length only as the domain of a loop, or as the source of a match in a condition";
      throw context.refusal(Code.SYNTAX, subscript.getLength(), message);
    }
    Optional<Type.Word> view = view(subscript);
    if (access.getOlderView() != null) {
      if (view.isPresent()) {
        throw context.refusal(Code.SYNTAX, access.getOlderView(), "this access has two types");
      }
      view = Optional.of(olderView(access));
    }
    Expr address = expressions.as(context.pointer, subscript.getIndex());
    return new Place.Memory(
        address, view.orElse(context.pointer), isAligned(subscript), context.span(access));
  }

  /** The first word of {@code [address : count]}, which is a byte unless it has a type. */
  public Place.Memory firstWord(Subscript subscript, Span span) {
    refuseSlot(subscript);
    Type.Word word = view(subscript).orElse(Type.Word.U8);
    Expr address = expressions.as(context.pointer, subscript.getIndex());
    return new Place.Memory(
        Folding.narrowed(address, context.pointer), word, isAligned(subscript), span);
  }

  private Type.Word olderView(MemoryAccess access) {
    Span before = context.span(access.getOlderView());
    Span bracket = before.between(before.end(), before.file().text().indexOf('[', before.end()));
    String type = access.getOlderView().getType();
    int address = context.span(access.getSubscript().getIndex()).start();
    int end = bracket.text().isBlank() ? bracket.end() : before.end();
    context.older.add(
        OlderSpellings.Kind.MEMORY_ACCESS,
        before,
        "[:%s ...]".formatted(type),
        new Fix.Edit(before.between(before.start(), end), ""),
        new Fix.Edit(before.between(address, address), ":" + type + " "));
    return LiteralReader.word(type);
  }

  private Optional<Type.Word> view(Subscript subscript) {
    View view = subscript.getView();
    if (view != null && !view.isColon()) {
      context.older.replace(
          OlderSpellings.Kind.ARRAY_VIEW, context.span(view), ":" + view.getType());
    }
    return Optional.ofNullable(view).map(written -> LiteralReader.word(written.getType()));
  }

  private static boolean isAligned(Subscript subscript) {
    return subscript.getAlignment() != null && subscript.getAlignment().isAligned();
  }

  private void refuseSlot(Subscript subscript) {
    if (subscript.getSlot() != null) {
      String message =
          "`=` stands between brackets only in `[spill=slot]`, directly before the `{` of a `for`";
      throw context.refusal(Code.SYNTAX, subscript, message);
    }
  }
}
