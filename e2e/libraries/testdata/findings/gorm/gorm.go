package gorm

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/libraries/api"
)

type Order struct {
	ID     string
	Cents  int
	Status string
}

func Forever(db *gorm.DB) {
	for db.Exec("UPDATE accounts SET cents = cents + 1").Error != nil { // want unboundedloop nokey
		time.Sleep(time.Second) // want fixeddelay
	}
}

func Writes(ctx context.Context, db *gorm.DB, cents int) {
	order := &Order{Cents: cents}
	_ = api.Thrice(ctx, func() error { return db.WithContext(ctx).Create(order).Error }) // want nokey
	_ = api.Thrice(ctx, func() error {
		return db.Create(&Order{ID: uuid.NewString(), Cents: cents}).Error // want nokey
	})
	_ = api.Thrice(ctx, func() error {
		return db.Model(&Order{}).Where("id = ?", 1).Update("cents", gorm.Expr("cents + ?", cents)).Error // want nokey
	})
	_ = api.Thrice(ctx, func() error {
		return db.Table("orders").Updates(map[string]any{"cents": gorm.Expr("cents - 1")}).Error // want nokey
	})
	_ = api.Thrice(ctx, func() error {
		return db.Transaction(func(tx *gorm.DB) error { return tx.Table("orders").Create(&Order{Cents: cents}).Error }) // want nokey
	})
	_ = api.Thrice(ctx, func() error {
		tx := db.Begin()
		if err := tx.Create(&Order{Cents: cents}).Error; err != nil {
			tx.Rollback()
			return err
		}
		return tx.Commit().Error // want nokey
	})
}

func Safe(ctx context.Context, db *gorm.DB, given *Order, cents int) {
	order := &Order{ID: uuid.NewString(), Cents: cents}
	_ = api.Thrice(ctx, func() error { return db.Create(order).Error })
	_ = api.Thrice(ctx, func() error { return db.Create(given).Error })
	_ = api.Thrice(ctx, func() error { return db.Clauses(clause.OnConflict{DoNothing: true}).Create(&Order{Cents: cents}).Error })
	_ = api.Thrice(ctx, func() error { return db.Model(given).Update("status", "paid").Error })
	_ = api.Thrice(ctx, func() error { return db.First(given).Error })
	_ = api.Thrice(ctx, func() error {
		return db.Model(given).Where("version = ?", 1).Updates(map[string]any{"version": gorm.Expr("version + 1")}).Error
	})
}

func ReliesOnIndex(ctx context.Context, db *gorm.DB, cents int) error {
	return api.Thrice(ctx, func() error {
		if err := db.Create(&Order{Cents: cents}).Error; !errors.Is(err, gorm.ErrDuplicatedKey) {
			return err
		}
		return nil
	})
}

func Batch(db *gorm.DB, ids []string) {
	for _, id := range ids {
		if db.Where("id = ?", id).Delete(&Order{}).Error != nil {
			time.Sleep(time.Second)
		}
	}
}

func AwaitsRow(db *gorm.DB, id string) error {
	for {
		if err := db.First(&Order{}, id).Error; !errors.Is(err, gorm.ErrRecordNotFound) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func AwaitsStatus(db *gorm.DB, id string) {
	for {
		var order Order
		if db.First(&order, id).Error == nil && order.Status == "done" {
			return
		}
		time.Sleep(time.Second)
	}
}

func Budget(db *gorm.DB, order *Order) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for range 3 {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		err = db.WithContext(attempt).First(order).Error // want timebudget
		cancel()
		if err == nil {
			break
		}
		api.Pause(ctx)
	}
	return err
}
