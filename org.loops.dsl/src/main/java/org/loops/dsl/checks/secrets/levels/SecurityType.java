package org.loops.dsl.checks.secrets.levels;

import java.util.function.UnaryOperator;

/**
 * The levels of a value.
 *
 * @param address of a pointer; public for anything else
 * @param content of a word or a bool, or of all the cells of an array
 */
public record SecurityType(Level address, Level content) {
  public static final SecurityType PUBLIC = new SecurityType(Level.PUBLIC, Level.PUBLIC);

  public static SecurityType of(Level content) {
    return content.isPublic() ? PUBLIC : new SecurityType(Level.PUBLIC, content);
  }

  public SecurityType join(SecurityType other) {
    return with(address.join(other.address), content.join(other.content));
  }

  public SecurityType map(UnaryOperator<Level> change) {
    return with(change.apply(address), change.apply(content));
  }

  public SecurityType withContent(Level other) {
    return with(address, other);
  }

  public SecurityType withAddress(Level other) {
    return with(other, content);
  }

  private SecurityType with(Level newAddress, Level newContent) {
    return newAddress.isPublic() && newContent.isPublic()
        ? PUBLIC
        : new SecurityType(newAddress, newContent);
  }
}
