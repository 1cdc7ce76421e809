//! Classes that the JDK no longer offers, as against those of a jar that was not given.

use java_model::{FileId, Model};

/// The JDK's own packages, and those of `javax` that it once had.
const PREFIXES: [&str; 19] = [
    "java.",
    "jdk.",
    "sun.",
    "org.omg.",
    "netscape.javascript.",
    "javafx.",
    "javax.activation.",
    "javax.activity.",
    "javax.annotation.Generated",
    "javax.annotation.PostConstruct",
    "javax.annotation.PreDestroy",
    "javax.annotation.Resource",
    "javax.jws.",
    "javax.rmi.",
    "javax.security.auth.Policy",
    "javax.transaction.",
    "javax.xml.bind.",
    "javax.xml.soap.",
    "javax.xml.ws.",
];

/// The JDK's part of `com.sun`. JNA, Jersey, JavaMail and JAXB's own jars live there too.
const IN_COM_SUN: &str = "accessibility.internal awt beans corba crypto.provider glass image.codec \
    imageio istack.internal jarsigner java java_cup.internal javadoc javafx jdi jmx jndi management \
    media.sound mirror naming.internal net.httpserver net.ssl nio org.apache org.glassfish org.omg \
    prism rmi rowset script.javascript security source swing tools.apt tools.attach tools.classfile \
    tools.doclets tools.doclint tools.internal tools.javac tools.javadoc tools.javah tools.javap \
    tools.jconsole tools.jdeps tools.jdi tracing xml.internal";

/// Whether a class or package is, or was, part of the JDK.
pub(crate) fn is_jdk_name(name: &str) -> bool {
    let name = format!("{name}.");
    match name.strip_prefix("com.sun.") {
        Some(rest) => IN_COM_SUN.split(' ').any(|package| rest.starts_with(&format!("{package}."))),
        None => PREFIXES.iter().any(|prefix| name.starts_with(prefix)),
    }
}

/// The name of a class that does not resolve in a file, in full if it can be told, provided that
/// it was the JDK's.
pub(super) fn vanished_class(model: &Model, file: FileId, name: &str) -> Option<String> {
    model.jdk()?;
    let imports = &model.file(file).unit().imports;
    let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    if let Some(import) =
        imports.iter().find(|import| import.single_name().is_some_and(|single| single == first))
    {
        return Some(import.dotted() + rest).filter(|full| is_jdk_name(full));
    } else if first.starts_with(char::is_lowercase) {
        return is_jdk_name(name).then(|| name.to_owned());
    }
    let wild = imports.iter().filter(|import| import.on_demand && !import.is_static);
    let packages: Vec<_> = wild.map(|import| import.dotted()).collect();
    let is_there =
        |package: &&String| model.has_source_package(package) || model.has_library_package(package);
    match packages.iter().filter(|package| !is_there(package)).collect::<Vec<_>>()[..] {
        [] => packages.iter().any(|package| is_jdk_name(package)).then(|| name.to_owned()),
        [only] => is_jdk_name(only).then(|| format!("{only}.{name}")),
        ref gone => gone.iter().all(|package| is_jdk_name(package)).then(|| name.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::is_jdk_name;

    #[test]
    fn only_a_part_of_com_sun_is_the_jdk() {
        for name in ["image.codec.jpeg", "javadoc.Doc", "net.ssl", "xml.internal.bind.Util"] {
            assert!(is_jdk_name(&format!("com.sun.{name}")), "{name}");
        }
        for name in ["jna.Native", "jersey.api", "mail.smtp", "xml.bind.v2", "tools.xjc.Driver"] {
            assert!(!is_jdk_name(&format!("com.sun.{name}")), "{name}");
        }
    }
}
