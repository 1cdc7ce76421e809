class Animal { }
class Dog extends Animal { }
class Puppy extends Dog { }
interface Pet { }
class Cat extends Animal implements Pet { }

/** The most specific method wins, and one of variable arity only if no other fits. */
class Calls {
    Calls(int n) { }
    Calls(Animal animal) { }
    Calls(Dog dog) { }
    void number(int n) { }
    void number(long n) { }
    void number(double n) { }
    void feed(Animal animal) { }
    void feed(Dog dog) { }
    void feed(Animal[] herd) { }
    void feed(Dog first, Dog second) { }
    void feed(Animal first, Animal... rest) { }
    void stroke(Pet pet) { }
    void stroke(Dog dog) { }

    void numbers(byte small, char letter, long large, float real, int[][] grid) {
        number/*=Calls::number(int)*/(small);
        number/*=Calls::number(int)*/(letter + small);
        number/*=Calls::number(long)*/(large * 2);
        number/*=Calls::number(int)*/(small << large);
        number/*=Calls::number(double)*/(real);
        number/*=Calls::number(long)*/(small > 0 ? 1 : large);
        number/*=Calls::number(int)*/(grid[0].length);
    }

    void animals(Puppy puppy, Cat cat, Dog[] pack) {
        feed/*=Calls::feed(Dog)*/(puppy);
        feed/*=Calls::feed(Animal)*/(cat);
        feed/*=Calls::feed(Animal)*/((Animal) puppy);
        feed/*=Calls::feed(Animal[])*/(pack);
        feed/*=Calls::feed(Dog,Dog)*/(puppy, puppy);
        feed/*=Calls::feed(Animal,Animal[])*/(puppy, cat);
        stroke/*=Calls::stroke(Pet)*/(cat);
        new Calls/*=Calls::<init>(Dog)*/(pack[0]);
        new Calls/*=Calls::<init>(int)*/('c');
    }
}
